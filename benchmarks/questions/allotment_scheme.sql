CREATE TABLE SITES (
  ID INTEGER,
  NAME TEXT,
  DISTRICT TEXT,
  YEAR INTEGER,
  TOTAL_AREA INTEGER,
  NUM_OF_TAPS INTEGER,
  WAITING_LIST_LENGTH INTEGER,
  OPEN_TO_PUBLIC TEXT,
  PRIMARY KEY (ID)
);
INSERT INTO SITES VALUES
  (1, 'Gasworks', 'NORTH', 1919, 9200, 12, 34, 'yes'),
  (2, 'Heron Fields', 'SOUTH', 1946, 15400, 20, 8, 'no'),
  (3, 'The Sidings', 'NORTH', 1983, 4100, 5, 51, 'yes'),
  (4, 'New Meadow', 'EAST', 2024, 6000, 3, 17, 'no');

CREATE TABLE TENANTS (
  ID INTEGER,
  NAME TEXT,
  AGE INTEGER,
  OCCUPATION TEXT,
  COUNTRY TEXT,
  YEAR INTEGER,
  ADDRESS_LINE_1 TEXT,
  ADDRESS_LINE_2 TEXT,
  PRIMARY KEY (ID)
);
INSERT INTO TENANTS VALUES
  (1, 'Edith Crane', 74, 'retired', 'England', 1988, '5 Lock Street', 'Flat 1'),
  (2, 'Samir Aziz', 41, 'nurse', 'Morocco', 2014, '19 Tanner Way', 'Flat 12'),
  (3, 'Rosa Greco', 58, 'cook', 'Italy', 2003, '2 Abbey Walk', 'Basement'),
  (4, 'Tom Berry', 33, 'teacher', 'England', 2020, '71 Canal Side', 'Flat 4'),
  (5, 'Wanda Lis', 67, 'retired', 'Poland', 1999, '8 Forge Yard', 'Rear'),
  (6, 'Ian Pike', 26, 'driver', 'England', 2024, '30 Dock Hill', 'Room 6');

CREATE TABLE REF_SOILS (
  CODE TEXT,
  DESCRIPTION TEXT,
  DRAINAGE TEXT,
  PRIMARY KEY (CODE)
);
INSERT INTO REF_SOILS VALUES
  ('CL', 'clay', 'poor'),
  ('LM', 'loam', 'good'),
  ('SD', 'sand', 'fast'),
  ('PT', 'peat', 'poor');

CREATE TABLE PLOTS (
  ID INTEGER,
  LABEL TEXT,
  GROUND INTEGER,
  HOLDER INTEGER,
  TYPE TEXT,
  SQUARE_METRES INTEGER,
  YEARLY_RENT TEXT,
  HAS_SHED TEXT,
  CONDITION TEXT,
  PRIMARY KEY (ID),
  FOREIGN KEY (GROUND) REFERENCES SITES (ID),
  FOREIGN KEY (HOLDER) REFERENCES TENANTS (ID),
  FOREIGN KEY (TYPE) REFERENCES REF_SOILS (CODE)
);
INSERT INTO PLOTS VALUES
  (1, 'A1', 1, 1, 'LM', 250, '110', 'Y', 'good'),
  (2, 'A2', 1, 2, 'CL', 125, '60', 'N', 'fair'),
  (3, 'B1', 2, 3, 'LM', 300, '135', 'Y', 'good'),
  (4, 'B2', 2, 1, 'SD', 90, '45', 'N', 'good'),
  (5, 'B3', 2, 4, 'CL', 180, '80', 'N', 'poor'),
  (6, 'C1', 3, 5, 'LM', 140, '70', 'Y', 'fair'),
  (7, 'B4', 2, NULL, 'LM', 200, '95', 'N', 'poor');

CREATE TABLE CROPS (
  ID INTEGER,
  NAME TEXT,
  TYPE TEXT,
  FAMILY TEXT,
  DAYS_TO_HARVEST INTEGER,
  SOWING_MONTH TEXT,
  AVERAGE_YIELD REAL,
  PRIMARY KEY (ID)
);
INSERT INTO CROPS VALUES
  (1, 'potato', 'root', 'nightshade', 110, 'march', 3.5),
  (2, 'tomato', 'fruit', 'nightshade', 80, 'april', 5.2),
  (3, 'leek', 'leaf', 'onion', 150, 'march', 2.8),
  (4, 'rocket', 'leaf', 'cabbage', 35, 'may', 1.1),
  (5, 'squash', 'fruit', 'gourd', 100, 'may', 4.4),
  (6, 'turnip', 'root', 'cabbage', 55, 'march', 2.4);

CREATE TABLE HARVESTS (
  ID INTEGER,
  BED INTEGER,
  PRODUCE INTEGER,
  YEAR INTEGER,
  TOTAL_KG INTEGER,
  GRADE TEXT,
  PRIMARY KEY (ID),
  FOREIGN KEY (BED) REFERENCES PLOTS (ID),
  FOREIGN KEY (PRODUCE) REFERENCES CROPS (ID)
);
INSERT INTO HARVESTS VALUES
  (1, 1, 1, 2022, 84, 'A'),
  (2, 1, 2, 2023, 31, 'B'),
  (3, 2, 2, 2023, 22, 'A'),
  (4, 3, 2, 2022, 56, 'A'),
  (5, 3, 5, 2023, 47, 'B'),
  (6, 4, 4, 2023, 6, 'C'),
  (7, 6, 1, 2023, 63, 'A'),
  (8, 3, 3, 2024, 18, 'B'),
  (9, 6, 2, 2024, 27, 'A');

CREATE TABLE INSPECTIONS (
  ID INTEGER,
  SUBJECT INTEGER,
  DATE TEXT_DATE,
  INSPECTOR_NAME TEXT,
  RESULT TEXT,
  TOTAL INTEGER,
  PRIMARY KEY (ID),
  FOREIGN KEY (SUBJECT) REFERENCES PLOTS (ID)
);
INSERT INTO INSPECTIONS VALUES
  (1, 1, '2024-04-10', 'Joy Hale', 'pass', 92),
  (2, 5, '2024-04-11', 'Joy Hale', 'warning', 48),
  (3, 5, '2024-07-02', 'Max Orr', 'fail', 31),
  (4, 3, '2024-07-03', 'Max Orr', 'pass', 88),
  (5, 2, '2024-09-16', 'Joy Hale', 'pass', 70);
