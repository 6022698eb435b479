CREATE TABLE Province (
  Code TEXT,
  Name TEXT,
  Capital TEXT,
  Population INTEGER,
  AreaKm2 REAL,
  Coastal BOOLEAN,
  Language TEXT,
  PRIMARY KEY (Code)
);
INSERT INTO Province VALUES
  ('AV', 'Avenor', 'Tarsk', 1240000, 18400, 1, 'Velmic'),
  ('BR', 'Brenmark', 'Holm', 386000, 26100, 0, 'Norric'),
  ('CA', 'Caldera', 'Vesta', 2750000, 12900, 1, 'Velmic'),
  ('DO', 'Dovria', 'Ketter', 94000, 31500, 0, 'Dovrian'),
  ('ES', 'Estmere', 'Sunna', 810000, 7600, 1, 'Norric'),
  ('FA', 'Farrow', 'Lindon', 1530000, 9800, 0, 'Velmic'),
  ('GA', 'Galt', 'Orsk', 212000, 15200, 0, 'Dovrian'),
  ('HE', 'Helvane', 'Mirren', 655000, 4300, 1, 'Velmic');

CREATE TABLE MountainRange (
  RangeID INTEGER,
  Name TEXT,
  RockType TEXT,
  LengthKm INTEGER,
  PRIMARY KEY (RangeID)
);
INSERT INTO MountainRange VALUES
  (1, 'Iron Teeth', 'granite', 340),
  (2, 'Grey Sisters', 'limestone', 180),
  (3, 'Ember Hills', 'basalt', 95),
  (4, 'Long Wall', 'granite', 520),
  (5, 'Pale Crags', 'limestone', 130),
  (6, 'Whisper Ridge', 'sandstone', 60),
  (7, 'Crown Massif', 'granite', 210),
  (8, 'Red Steps', 'sandstone', 75);

CREATE TABLE Peak (
  PeakID INTEGER,
  Name TEXT,
  RangeID INTEGER,
  ProvinceCode TEXT,
  Elevation INTEGER,
  FirstAscent INTEGER,
  Volcanic TEXT,
  PRIMARY KEY (PeakID),
  FOREIGN KEY (RangeID) REFERENCES MountainRange (RangeID),
  FOREIGN KEY (ProvinceCode) REFERENCES Province (Code)
);
INSERT INTO Peak VALUES
  (1, 'Mount Orrin', 1, 'DO', 4310, 1887, 'F'),
  (2, 'Skarhorn', 1, 'DO', 3985, 1902, 'F'),
  (3, 'Elder Tooth', 1, 'BR', 3420, 1865, 'F'),
  (4, 'Mount Sella', 2, 'GA', 2760, 1821, 'F'),
  (5, 'Cinder Dome', 3, 'CA', 1890, 1794, 'T'),
  (6, 'Ashcap', 3, 'CA', 2240, 1810, 'T'),
  (7, 'Vigil', 4, 'DO', 4675, 1953, 'F'),
  (8, 'Windhorn', 4, 'BR', 2950, 1899, 'F'),
  (9, 'Chalk Spire', 5, 'AV', 1460, 1931, 'F'),
  (10, 'Mount Regal', 7, 'GA', 3710, 1911, 'T');

CREATE TABLE River (
  RiverID INTEGER,
  Name TEXT,
  LengthKm INTEGER,
  Discharge REAL,
  Outflow TEXT,
  SourcePeakID INTEGER,
  Navigable TEXT,
  PRIMARY KEY (RiverID),
  FOREIGN KEY (SourcePeakID) REFERENCES Peak (PeakID)
);
INSERT INTO River VALUES
  (1, 'Aldra', 860, 1450, 'Amber Sea', 1, 'Y'),
  (2, 'Brenn', 415, 320.5, 'Amber Sea', 3, 'Y'),
  (3, 'Corve', 128, 44, 'Gulf of Mists', 5, 'N'),
  (4, 'Dunmere', 1120, 2100, 'Northern Sound', 7, 'Y'),
  (5, 'Eskel', 236, 96.4, 'Gulf of Mists', 4, 'N'),
  (6, 'Fallow', 74, 18.2, 'Amber Sea', 9, 'N'),
  (7, 'Gilder', 590, 610, 'Northern Sound', 1, 'Y'),
  (8, 'Hazel', 305, 150, 'Amber Sea', 10, 'N');

CREATE TABLE RiverCourse (
  RiverID INTEGER,
  ProvinceCode TEXT,
  Km INTEGER,
  PRIMARY KEY (RiverID, ProvinceCode),
  FOREIGN KEY (RiverID) REFERENCES River (RiverID),
  FOREIGN KEY (ProvinceCode) REFERENCES Province (Code)
);
INSERT INTO RiverCourse VALUES
  (1, 'DO', 310),
  (1, 'FA', 290),
  (1, 'AV', 260),
  (2, 'BR', 250),
  (2, 'AV', 165),
  (3, 'CA', 128),
  (4, 'DO', 480),
  (4, 'BR', 400),
  (4, 'ES', 240),
  (5, 'GA', 140),
  (5, 'CA', 96),
  (6, 'AV', 74),
  (7, 'DO', 350),
  (7, 'ES', 240),
  (8, 'GA', 185),
  (8, 'AV', 120);

CREATE TABLE Lake (
  LakeID INTEGER,
  Name TEXT,
  ProvinceCode TEXT,
  MaxDepth INTEGER,
  Surface REAL,
  Origin TEXT,
  PRIMARY KEY (LakeID),
  FOREIGN KEY (ProvinceCode) REFERENCES Province (Code)
);
INSERT INTO Lake VALUES
  (1, 'Mirrorwater', 'DO', 212, 48.5, 'glacial'),
  (2, 'Blackmere', 'BR', 96, 130, 'glacial'),
  (3, 'Kettle Eye', 'CA', 305, 9.4, 'crater'),
  (4, 'Queensmere', 'FA', 38, 76, 'reservoir'),
  (5, 'Stillwater', 'DO', 154, 22.8, 'glacial'),
  (6, 'Reedpool', 'ES', 7, 41, 'lagoon'),
  (7, 'Highdam', 'GA', 121, 17.3, 'reservoir'),
  (8, 'Frostwater', 'DO', 67, 5.6, 'glacial');

CREATE TABLE _labels (table_name TEXT, column_name TEXT, label TEXT);
INSERT INTO _labels VALUES
  ('Province', '', 'province'),
  ('Province', 'Code', 'province code'),
  ('Province', 'Name', 'province name'),
  ('Province', 'Capital', 'capital'),
  ('Province', 'Population', 'population'),
  ('Province', 'AreaKm2', 'area in square km'),
  ('Province', 'Coastal', 'is on the coast'),
  ('Province', 'Language', 'main language'),
  ('MountainRange', '', 'mountain range'),
  ('MountainRange', 'RangeID', 'range id'),
  ('MountainRange', 'Name', 'range name'),
  ('MountainRange', 'RockType', 'rock type'),
  ('MountainRange', 'LengthKm', 'length in km'),
  ('Peak', '', 'peak'),
  ('Peak', 'PeakID', 'peak id'),
  ('Peak', 'Name', 'peak name'),
  ('Peak', 'RangeID', 'range id'),
  ('Peak', 'ProvinceCode', 'province code'),
  ('Peak', 'Elevation', 'elevation in metres'),
  ('Peak', 'FirstAscent', 'year of first ascent'),
  ('Peak', 'Volcanic', 'is volcanic (T or F)'),
  ('River', '', 'river'),
  ('River', 'RiverID', 'river id'),
  ('River', 'Name', 'river name'),
  ('River', 'LengthKm', 'length in km'),
  ('River', 'Discharge', 'average discharge in cubic metres per second'),
  ('River', 'Outflow', 'body of water it flows into'),
  ('River', 'SourcePeakID', 'source peak'),
  ('River', 'Navigable', 'is navigable (Y or N)'),
  ('RiverCourse', '', 'river flowing through a province'),
  ('RiverCourse', 'RiverID', 'river id'),
  ('RiverCourse', 'ProvinceCode', 'province code'),
  ('RiverCourse', 'Km', 'km within the province'),
  ('Lake', '', 'lake'),
  ('Lake', 'LakeID', 'lake id'),
  ('Lake', 'Name', 'lake name'),
  ('Lake', 'ProvinceCode', 'province code'),
  ('Lake', 'MaxDepth', 'maximum depth in metres'),
  ('Lake', 'Surface', 'surface area in square km'),
  ('Lake', 'Origin', 'origin');
