CREATE TABLE Region (
  RegionId INTEGER,
  RegionName TEXT,
  Country TEXT,
  PRIMARY KEY (RegionId)
);
INSERT INTO Region VALUES
  (1, 'Piedmont', 'Italy'),
  (2, 'Tuscany', 'Italy'),
  (3, 'Burgundy', 'France'),
  (4, 'Alsace', 'France'),
  (5, 'Rioja', 'Spain'),
  (6, 'Douro', 'Portugal'),
  (7, 'Mosel', 'Germany'),
  (8, 'Sicily', 'Italy');

CREATE TABLE Producer (
  ProducerId INTEGER,
  ProducerName TEXT,
  RegionId INTEGER,
  Founded INTEGER,
  Hectares REAL,
  Organic TEXT,
  PRIMARY KEY (ProducerId),
  FOREIGN KEY (RegionId) REFERENCES Region (RegionId)
);
INSERT INTO Producer VALUES
  (1, 'Cascina Brusa', 1, 1921, 18.5, 'Y'),
  (2, 'Poggio Lento', 2, 1968, 42, 'N'),
  (3, 'Domaine Varenne', 3, 1854, 9.2, 'Y'),
  (4, 'Maison Keller', 4, 1902, 27, 'N'),
  (5, 'Bodega Arluz', 5, 1985, 110, 'N'),
  (6, 'Quinta Velha', 6, 1790, 64, 'Y'),
  (7, 'Tenuta Orsini', 2, 2004, 12, 'N'),
  (8, 'Weingut Falk', 7, 1947, 7.5, 'N'),
  (9, 'Podere Vento', 2, 2011, 5, 'Y');

CREATE TABLE Bottling (
  WineId INTEGER,
  WineName TEXT,
  ProducerId INTEGER,
  Colour TEXT,
  Vintage INTEGER,
  Abv REAL,
  Price REAL,
  Qty INTEGER,
  PRIMARY KEY (WineId),
  FOREIGN KEY (ProducerId) REFERENCES Producer (ProducerId)
);
INSERT INTO Bottling VALUES
  (1, 'Bricco Alto', 1, 'red', 2016, 14.5, 68, 24),
  (2, 'Nebbia Fine', 1, 'red', 2019, 13.5, 29, 60),
  (3, 'Luna Chiara', 1, 'white', 2022, 12, 14.5, 85),
  (4, 'Sasso Nero', 2, 'red', 2015, 14.8, 92, 10),
  (5, 'Petalo', 2, 'rose', 2023, 11.5, 11, 120),
  (6, 'Clos Martel', 3, 'red', 2017, 13, 145, 6),
  (7, 'Les Ormes', 3, 'white', 2019, 12.8, 74, 18),
  (8, 'Cuvee Anna', 4, 'white', 2021, 12.5, 22, 48),
  (9, 'Gran Senda', 5, 'red', 2012, 14.2, 38, 36),
  (10, 'Brisa', 5, 'rose', 2022, 12.2, 9.5, 140),
  (11, 'Ribeira Funda', 6, 'red', 2019, 15, 31, 0),
  (12, 'Ombra Lunga', 7, 'red', 2020, 13.8, 26, 30),
  (13, 'Schieferberg', 8, 'white', 2021, 9.5, 19, 54);

CREATE TABLE Taster (
  TasterId INTEGER,
  FirstName TEXT,
  LastName TEXT,
  Age INTEGER,
  City TEXT,
  Certified BOOLEAN,
  PRIMARY KEY (TasterId)
);
INSERT INTO Taster VALUES
  (1, 'Nora', 'Whitby', 34, 'Bristol', 1),
  (2, 'Paolo', 'Ferrante', 52, 'Turin', 1),
  (3, 'Ines', 'Calado', 28, 'Porto', 0),
  (4, 'Hugo', 'Marchal', 61, 'Lyon', 1),
  (5, 'Greta', 'Sandvik', 45, 'Bristol', 0),
  (6, 'Dario', 'Leoni', 39, 'Turin', 1),
  (7, 'Maud', 'Perrin', 24, 'Lyon', 0),
  (8, 'Owen', 'Tasker', 47, 'Bristol', 1);

CREATE TABLE Tasting (
  TastingId INTEGER,
  WineId INTEGER,
  TasterId INTEGER,
  TastedOn TEXT_DATE,
  Points INTEGER,
  PRIMARY KEY (TastingId),
  FOREIGN KEY (WineId) REFERENCES Bottling (WineId),
  FOREIGN KEY (TasterId) REFERENCES Taster (TasterId)
);
INSERT INTO Tasting VALUES
  (1, 1, 1, '2024-02-10', 93),
  (2, 1, 2, '2024-03-05', 95),
  (3, 4, 2, '2024-03-19', 91),
  (4, 6, 4, '2024-05-22', 98),
  (5, 6, 1, '2024-06-14', 96),
  (6, 8, 3, '2024-09-01', 86),
  (7, 9, 5, '2024-11-30', 89),
  (8, 1, 4, '2025-01-18', 92),
  (9, 3, 2, '2025-02-07', 84),
  (10, 7, 6, '2025-03-12', 94),
  (11, 10, 3, '2025-04-25', 79),
  (12, 13, 2, '2025-06-03', 90),
  (13, 4, 1, '2025-07-21', 88);

CREATE TABLE _labels (table_name TEXT, column_name TEXT, label TEXT);
INSERT INTO _labels VALUES
  ('Region', '', 'region'),
  ('Region', 'RegionId', 'region id'),
  ('Region', 'RegionName', 'region name'),
  ('Region', 'Country', 'country'),
  ('Producer', '', 'producer'),
  ('Producer', 'ProducerId', 'producer id'),
  ('Producer', 'ProducerName', 'producer name'),
  ('Producer', 'RegionId', 'region id'),
  ('Producer', 'Founded', 'year founded'),
  ('Producer', 'Hectares', 'vineyard area in hectares'),
  ('Producer', 'Organic', 'is organic (Y or N)'),
  ('Bottling', '', 'wine'),
  ('Bottling', 'WineId', 'wine id'),
  ('Bottling', 'WineName', 'wine name'),
  ('Bottling', 'ProducerId', 'producer id'),
  ('Bottling', 'Colour', 'colour'),
  ('Bottling', 'Vintage', 'vintage year'),
  ('Bottling', 'Abv', 'alcohol percentage'),
  ('Bottling', 'Price', 'bottle price'),
  ('Bottling', 'Qty', 'bottles in stock'),
  ('Taster', '', 'taster'),
  ('Taster', 'TasterId', 'taster id'),
  ('Taster', 'FirstName', 'first name'),
  ('Taster', 'LastName', 'last name'),
  ('Taster', 'Age', 'age'),
  ('Taster', 'City', 'city'),
  ('Taster', 'Certified', 'is certified'),
  ('Tasting', '', 'tasting'),
  ('Tasting', 'TastingId', 'tasting id'),
  ('Tasting', 'WineId', 'wine id'),
  ('Tasting', 'TasterId', 'taster id'),
  ('Tasting', 'TastedOn', 'tasting date'),
  ('Tasting', 'Points', 'points');
