CREATE TABLE studio (
  Id INTEGER,
  Name TEXT,
  Floor TEXT,
  Num_of_Seats INTEGER,
  Year INTEGER,
  PRIMARY KEY (Id)
);
INSERT INTO studio VALUES
  (1, 'Attic', '3', 4, 1998),
  (2, 'Garden', '0', 40, 2010),
  (3, 'Vault', '1', 6, 1985),
  (4, 'Annex', '1', 12, 2021);

CREATE TABLE presenter (
  Id INTEGER,
  Name TEXT,
  Country TEXT,
  Age INTEGER,
  Year INTEGER,
  Salary INTEGER,
  Type TEXT,
  Hometown TEXT,
  PRIMARY KEY (Id)
);
INSERT INTO presenter VALUES
  (1, 'Nora Quill', 'Ireland', 52, 2001, 58000, 'STAFF', 'Sligo'),
  (2, 'Ben Okoro', 'Nigeria', 37, 2015, 44000, 'STAFF', 'Enugu'),
  (3, 'Pia Lanza', 'Italy', 29, 2021, 26000, 'FREELANCE', 'Parma'),
  (4, 'Hugh Tierney', 'Ireland', 64, 1992, 61000, 'STAFF', 'Cork'),
  (5, 'Zoe March', 'Wales', 33, 2018, 23000, 'FREELANCE', 'Bangor');

CREATE TABLE genre_codes (
  Code TEXT,
  Description TEXT,
  PRIMARY KEY (Code)
);
INSERT INTO genre_codes VALUES
  ('NW', 'news'),
  ('MU', 'music'),
  ('DR', 'drama'),
  ('SP', 'sport'),
  ('KD', 'children');

CREATE TABLE programme (
  Id INTEGER,
  Name TEXT,
  Type TEXT,
  Anchor INTEGER,
  Room INTEGER,
  Day TEXT,
  Length_in_Minutes TEXT,
  Year INTEGER,
  Language TEXT,
  PRIMARY KEY (Id),
  FOREIGN KEY (Type) REFERENCES genre_codes (Code),
  FOREIGN KEY (Anchor) REFERENCES presenter (Id),
  FOREIGN KEY (Room) REFERENCES studio (Id)
);
INSERT INTO programme VALUES
  (1, 'First Light', 'NW', 1, 3, 'monday', '120', 2004, 'english'),
  (2, 'Blue Hour', 'MU', 2, 2, 'friday', '90', 2016, 'english'),
  (3, 'Piazza', 'MU', 3, 1, 'sunday', '60', 2022, 'italian'),
  (4, 'Full Time', 'SP', 2, 3, 'saturday', '180', 2019, 'english'),
  (5, 'Night Tales', 'DR', 4, 2, 'friday', '45', 1995, 'irish'),
  (6, 'The Week', 'NW', 1, 3, 'friday', '30', 2011, 'english'),
  (7, 'Night Shift', 'MU', 2, 1, 'saturday', '150', 2020, 'english');

CREATE TABLE programme_figures (
  Show INTEGER,
  Average_Weekly_Listeners INTEGER,
  Share REAL,
  Rank INTEGER,
  Total_Downloads INTEGER,
  Num_of_Complaints INTEGER,
  PRIMARY KEY (Show),
  FOREIGN KEY (Show) REFERENCES programme (Id)
);
INSERT INTO programme_figures VALUES
  (1, 210000, 14.2, 1, 54000, 31),
  (2, 88000, 6.1, 4, 120000, 2),
  (3, 19000, 1.4, 7, 8000, 0),
  (4, 165000, 11.5, 2, 23000, 47),
  (5, 42000, 3.3, 5, 310000, 5),
  (6, 97000, 7.8, 3, 61000, 18),
  (7, 27000, 2.2, 6, 15000, 9);

CREATE TABLE advertiser (
  Id INTEGER,
  Name TEXT,
  Country TEXT,
  Type TEXT,
  PRIMARY KEY (Id)
);
INSERT INTO advertiser VALUES
  (1, 'Crumb Bakery', 'Ireland', 'food'),
  (2, 'Volta Bikes', 'Italy', 'transport'),
  (3, 'Shore Bank', 'Ireland', 'finance'),
  (4, 'Fern Tea', 'Wales', 'food'),
  (5, 'Kite Air', 'Ireland', 'transport');

CREATE TABLE spot (
  Id INTEGER,
  Client INTEGER,
  Aired_In INTEGER,
  Date TEXT_DATE,
  Seconds INTEGER,
  Total INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Client) REFERENCES advertiser (Id),
  FOREIGN KEY (Aired_In) REFERENCES programme (Id)
);
INSERT INTO spot VALUES
  (1, 1, 1, '2024-01-08', 30, 900),
  (2, 3, 1, '2024-01-15', 45, 1400),
  (3, 3, 4, '2024-02-03', 30, 1100),
  (4, 2, 3, '2024-02-11', 20, 150),
  (5, 1, 2, '2024-03-01', 15, 300),
  (6, 3, 6, '2024-03-08', 60, 1250),
  (7, 4, 1, '2024-03-11', 20, 650),
  (8, 2, 4, '2024-04-06', 40, 1300);

CREATE TABLE transmitter (
  Id INTEGER,
  Name TEXT,
  County TEXT,
  Frequency_MHz REAL,
  Power_kW INTEGER,
  Mast_Height INTEGER,
  Year INTEGER,
  Status TEXT,
  PRIMARY KEY (Id)
);
INSERT INTO transmitter VALUES
  (1, 'Crow Hill', 'Kerry', 94.2, 50, 120, 1979, 'on'),
  (2, 'Long Point', 'Clare', 101.7, 10, 65, 1996, 'on'),
  (3, 'Old Fort', 'Kerry', 88.9, 5, 40, 1968, 'off'),
  (4, 'White Cap', 'Mayo', 97.5, 80, 155, 2008, 'on');
