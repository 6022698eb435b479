CREATE TABLE countries (
  Id INTEGER,
  Name TEXT,
  Region TEXT,
  PRIMARY KEY (Id)
);
INSERT INTO countries VALUES
  (1, 'italy', 'europe'),
  (2, 'japan', 'asia'),
  (3, 'austria', 'europe'),
  (4, 'india', 'asia'),
  (5, 'canada', 'america');

CREATE TABLE makers (
  Id INTEGER,
  Name TEXT,
  Registered_Company_Name TEXT,
  Country INTEGER,
  Year INTEGER,
  Num_of_Staff INTEGER,
  Headquarters TEXT,
  Total_Sales INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Country) REFERENCES countries (Id)
);
INSERT INTO makers VALUES
  (1, 'falcone', 'Falcone Moto Spa', 1, 1921, 850, 'Modena', 41000),
  (2, 'hayate', 'Hayate Heavy Works', 2, 1953, 5200, 'Nagoya', 380000),
  (3, 'steinbock', 'Steinbock Rad', 3, 1968, 1300, 'Linz', 92000),
  (4, 'vesuvia', 'Officine Vesuvia', 1, 1947, 240, 'Salerno', 8000),
  (5, 'garud', 'Garud Motor Works', 4, 1984, 3100, 'Pune', 510000),
  (6, 'lampo', 'Lampo Elettrica', 1, 2019, 35, 'Turin', 0);

CREATE TABLE ref_styles (
  Code TEXT,
  Description TEXT,
  PRIMARY KEY (Code)
);
INSERT INTO ref_styles VALUES
  ('NK', 'Naked'),
  ('TR', 'Touring'),
  ('SP', 'Sport'),
  ('OR', 'Off Road'),
  ('SC', 'Scooter');

CREATE TABLE bikes (
  Id INTEGER,
  Name TEXT,
  Built_By INTEGER,
  Type TEXT,
  Year INTEGER,
  List_Price INTEGER,
  Colour TEXT,
  Average_Rating REAL,
  PRIMARY KEY (Id),
  FOREIGN KEY (Built_By) REFERENCES makers (Id),
  FOREIGN KEY (Type) REFERENCES ref_styles (Code)
);
INSERT INTO bikes VALUES
  (1, 'Storm', 1, 'SP', 2018, 15900, 'RED', 4.6),
  (2, 'Nomad', 1, 'TR', 2020, 13400, 'BLACK', 4.1),
  (3, 'Arrow', 2, 'SP', 2021, 17200, 'BLUE', 4.8),
  (4, 'City', 2, 'SC', 2015, 2900, 'WHITE', 3.7),
  (5, 'Ronin', 2, 'NK', 2020, 8100, 'BLACK', 4.3),
  (6, 'Ridge', 3, 'OR', 2022, 9800, 'ORANGE', 4.4),
  (7, 'Bella', 4, 'NK', 2009, 6500, 'RED', 3.2),
  (8, 'Monsoon', 5, 'NK', 2020, 4200, 'BLACK', 3.9),
  (9, 'Shogun', 2, 'TR', 2017, 21000, 'RED', 4.5);

CREATE TABLE bike_data (
  Ref INTEGER,
  Displacement_cc INTEGER,
  Horsepower TEXT,
  Cylinders INTEGER,
  Dry_Weight_kg INTEGER,
  Top_Speed INTEGER,
  Seat_Height_mm INTEGER,
  Fuel_Tank_Capacity_Litres REAL,
  Cooling TEXT,
  PRIMARY KEY (Ref),
  FOREIGN KEY (Ref) REFERENCES bikes (Id)
);
INSERT INTO bike_data VALUES
  (1, 955, '148', 2, 181, 268, 830, 16, 'liquid'),
  (2, 850, '80', 2, 214, 195, 815, 23, 'air'),
  (3, 998, '190', 4, 177, 295, 835, 17, 'liquid'),
  (4, 125, '12', 1, 112, 98, 760, 7, 'air'),
  (5, 689, '74', 3, 172, 205, 805, 14, 'liquid'),
  (6, 450, '58', 1, 106, 150, 950, 9, 'liquid'),
  (7, 744, '52', 2, 198, 170, 770, 21, 'air'),
  (8, 349, '21', 1, 185, 118, 800, 13, 'air'),
  (9, 1600, '125', 4, 310, 220, 750, 26, 'liquid');

CREATE TABLE road_tests (
  Id INTEGER,
  Machine INTEGER,
  Magazine TEXT,
  Date TEXT_DATE,
  Total INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Machine) REFERENCES bikes (Id)
);
INSERT INTO road_tests VALUES
  (1, 1, 'Throttle', '2021-04-02', 88),
  (2, 1, 'Two Wheels', '2022-06-11', 91),
  (3, 3, 'Throttle', '2022-03-19', 95),
  (4, 5, 'Open Road', '2021-09-07', 79),
  (5, 2, 'Open Road', '2023-05-23', 82),
  (6, 1, 'Open Road', '2023-07-14', 85),
  (7, 8, 'Throttle', '2023-10-01', 64),
  (8, 5, 'Throttle', '2023-02-08', 77);
