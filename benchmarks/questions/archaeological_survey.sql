CREATE TABLE Period_Codes (
  Code TEXT,
  Name TEXT,
  Start_Year INTEGER,
  PRIMARY KEY (Code)
);
INSERT INTO Period_Codes VALUES
  ('BA', 'Bronze Age', -2200),
  ('IA', 'Iron Age', -900),
  ('RO', 'Roman', -200),
  ('MD', 'Medieval', 600),
  ('NE', 'Neolithic', -5500);

CREATE TABLE Institution (
  Id INTEGER,
  Name TEXT,
  Country TEXT,
  Type TEXT,
  Year INTEGER,
  Num_of_Staff INTEGER,
  PRIMARY KEY (Id)
);
INSERT INTO Institution VALUES
  (1, 'Aldmoor College', 'Scotland', 'university', 1871, 140),
  (2, 'Museo del Guado', 'Italy', 'museum', 1932, 28),
  (3, 'Delta Trust', 'Greece', 'charity', 1995, 12),
  (4, 'Lyceum Hall', 'Italy', 'university', 1640, 310);

CREATE TABLE Archaeologist (
  Id INTEGER,
  Name TEXT,
  Country TEXT,
  Rank TEXT,
  Age INTEGER,
  Speciality TEXT,
  Employer INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Employer) REFERENCES Institution (Id)
);
INSERT INTO Archaeologist VALUES
  (1, 'Moira Kerr', 'Scotland', 'professor', 59, 'pottery', 1),
  (2, 'Enzo Valli', 'Italy', 'curator', 46, 'coins', 2),
  (3, 'Dafni Rallis', 'Greece', 'lecturer', 38, 'bones', 1),
  (4, 'Piet Smal', 'Belgium', 'assistant', 27, 'pottery', 3),
  (5, 'Ada Sereni', 'Italy', 'professor', 63, 'metals', 1);

CREATE TABLE Site (
  Id INTEGER,
  Name TEXT,
  Country TEXT,
  Type TEXT,
  Era TEXT,
  Year INTEGER,
  Elevation INTEGER,
  Area_in_Hectares REAL,
  PRIMARY KEY (Id),
  FOREIGN KEY (Era) REFERENCES Period_Codes (Code)
);
INSERT INTO Site VALUES
  (1, 'Wolf Ridge', 'Italy', 'fort', 'IA', 1964, 820, 4.5),
  (2, 'Salt Gate', 'Italy', 'port', 'RO', 1988, 3, 12),
  (3, 'Three Wells', 'Greece', 'village', 'BA', 1931, 240, 2.2),
  (4, 'Grey Mound', 'Scotland', 'grave', 'BA', 2005, 310, 0.4),
  (5, 'Vine Court', 'Italy', 'villa', 'RO', 2017, 150, 1.8),
  (6, 'Monk Rock', 'Greece', 'fort', 'MD', 1976, 560, 3.1);

CREATE TABLE Site_Access (
  Place INTEGER,
  Owner_Name TEXT,
  Nearest_Town TEXT,
  Distance_from_Road_km REAL,
  Legally_Protected TEXT,
  Total_Visitors INTEGER,
  PRIMARY KEY (Place),
  FOREIGN KEY (Place) REFERENCES Site (Id)
);
INSERT INTO Site_Access VALUES
  (1, 'State', 'Norcia', 3.5, 'T', 4200),
  (2, 'State', 'Adria', 0.2, 'T', 38000),
  (3, 'Church', 'Volos', 1.4, 'T', 9100),
  (4, 'Private', 'Oban', 6, 'F', 150),
  (5, 'Private', 'Todi', 0.8, 'F', 700),
  (6, 'Church', 'Arta', 2.7, 'T', 12500);

CREATE TABLE Dig (
  Id INTEGER,
  Location INTEGER,
  Led_By INTEGER,
  Year INTEGER,
  Season TEXT,
  Num_of_Volunteers INTEGER,
  Total_Cost INTEGER,
  Days INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Location) REFERENCES Site (Id),
  FOREIGN KEY (Led_By) REFERENCES Archaeologist (Id)
);
INSERT INTO Dig VALUES
  (1, 1, 5, 2019, 'summer', 18, 42000, 40),
  (2, 2, 2, 2020, 'spring', 25, 67000, 55),
  (3, 2, 2, 2022, 'summer', 30, 71000, 60),
  (4, 3, 3, 2021, 'autumn', 9, 23000, 21),
  (5, 4, 1, 2022, 'summer', 6, 15000, 14),
  (6, 2, 1, 2023, 'spring', 22, 58000, 45),
  (7, 5, 2, 2023, 'summer', 12, 31000, 30);

CREATE TABLE Find (
  Id INTEGER,
  Name TEXT,
  Material TEXT,
  Weight_Grams TEXT,
  Depth_cm INTEGER,
  Condition TEXT,
  Date TEXT_DATE,
  Came_From INTEGER,
  Kept_At INTEGER,
  Insured_Value INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Came_From) REFERENCES Dig (Id),
  FOREIGN KEY (Kept_At) REFERENCES Institution (Id)
);
INSERT INTO Find VALUES
  (1, 'spear', 'IRON', '640', 85, 'broken', '2019-07-09', 1, 2, 1800),
  (2, 'coin', 'SILVER', '4', 40, 'whole', '2020-04-21', 2, 2, 950),
  (3, 'jar', 'CLAY', '5200', 130, 'broken', '2020-05-06', 2, 2, 700),
  (4, 'ring', 'GOLD', '9', 62, 'whole', '2022-07-18', 3, 2, 8400),
  (5, 'bowl', 'CLAY', '480', 155, 'worn', '2021-10-04', 4, 3, 1200),
  (6, 'pin', 'BRONZE', '22', 98, 'whole', '2022-08-02', 5, 1, 600),
  (7, 'lamp', 'CLAY', '210', 74, 'whole', '2023-04-27', 6, 1, 450),
  (8, 'key', 'BRONZE', '65', 51, 'worn', '2020-05-12', 2, 2, 380);
