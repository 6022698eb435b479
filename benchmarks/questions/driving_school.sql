CREATE TABLE Addresses (
  Ref INTEGER,
  line_1 TEXT,
  line_2 TEXT,
  city TEXT,
  Postal_Zone TEXT,
  county TEXT,
  PRIMARY KEY (Ref)
);
INSERT INTO Addresses VALUES
  (1, '14 Mill Lane', 'Flat 2', 'Reading', '4410', 'Westvale'),
  (2, '3 Quay Street', 'Unit 9', 'Bath', '2075', 'Eastmoor'),
  (3, '88 Orchard Road', 'Flat 7', 'Reading', '4418', 'Westvale'),
  (4, '21 Chapel Row', 'Rear', 'Deal', '9302', 'Eastmoor'),
  (5, '6 Station Road', 'Top Floor', 'Wells', '2290', 'Eastmoor'),
  (6, '40 Kiln Close', 'Annex', 'Reading', '4431', 'Westvale');

CREATE TABLE Ref_Licence_Classes (
  Code TEXT,
  Description TEXT,
  Minimum_Age INTEGER,
  PRIMARY KEY (Code)
);
INSERT INTO Ref_Licence_Classes VALUES
  ('A', 'motorcycle', 20),
  ('B', 'car', 17),
  ('C', 'lorry', 21),
  ('D', 'bus', 24);

CREATE TABLE Instructors (
  Id INTEGER,
  Name TEXT,
  Known_As TEXT,
  Hired_On TEXT_DATE,
  Second_Language TEXT,
  Hourly_Rate INTEGER,
  Average_Rating REAL,
  Lives_At INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Lives_At) REFERENCES Addresses (Ref)
);
INSERT INTO Instructors VALUES
  (1, 'Gwen Parry', 'Ace', '2011-03-01', 'welsh', 38, 4.7, 1),
  (2, 'Omar Haddad', 'Doc', '2016-09-12', 'arabic', 34, 4.4, 2),
  (3, 'Lucia Ferri', 'Lu', '2019-01-20', 'italian', 31, 4.9, 3),
  (4, 'Colin Marsh', 'Skip', '2023-06-05', 'italian', 27, 3.8, 1);

CREATE TABLE Learners (
  Id INTEGER,
  first_name TEXT,
  last_name TEXT,
  Age INTEGER,
  Status TEXT,
  Class_Wanted TEXT,
  Home INTEGER,
  Daytime_Contact_Number TEXT,
  Unpaid_Fees TEXT,
  PRIMARY KEY (Id),
  FOREIGN KEY (Class_Wanted) REFERENCES Ref_Licence_Classes (Code),
  FOREIGN KEY (Home) REFERENCES Addresses (Ref)
);
INSERT INTO Learners VALUES
  (1, 'Holly', 'Webb', 18, 'active', 'B', 1, '555-0101', '120'),
  (2, 'Ravi', 'Menon', 24, 'passed', 'B', 2, '555-0102', '0'),
  (3, 'Jade', 'Long', 31, 'active', 'C', 3, '555-0103', '85'),
  (4, 'Owen', 'Frost', 17, 'paused', 'B', 4, '555-0104', '40'),
  (5, 'Mina', 'Sato', 22, 'active', 'A', 3, '555-0105', '0'),
  (6, 'Karl', 'Brandt', 45, 'passed', 'C', 5, '555-0106', '15'),
  (7, 'Elsa', 'Moor', 19, 'active', 'B', 2, '555-0107', '260');

CREATE TABLE Vehicles (
  Id INTEGER,
  Name TEXT,
  Make TEXT,
  Year INTEGER,
  Type TEXT,
  Gearbox TEXT,
  Mileage INTEGER,
  Registration_Plate TEXT,
  PRIMARY KEY (Id)
);
INSERT INTO Vehicles VALUES
  (1, 'Pip', 'Norda', 2019, 'CAR', 'manual', 64000, 'KT19 ABD'),
  (2, 'Dot', 'Norda', 2022, 'CAR', 'automatic', 21000, 'KT22 FGH'),
  (3, 'Bruno', 'Halden', 2015, 'LORRY', 'manual', 188000, 'LW15 JKL'),
  (4, 'Wasp', 'Kestra', 2021, 'BIKE', 'manual', 9000, 'MB21 NPQ'),
  (5, 'Spare', 'Kestra', 2012, 'CAR', 'manual', 142000, 'KT12 RST');

CREATE TABLE Lessons (
  Id INTEGER,
  Pupil INTEGER,
  Taught_By INTEGER,
  Unit INTEGER,
  Date TEXT_DATE,
  Minutes INTEGER,
  Total INTEGER,
  Status TEXT,
  PRIMARY KEY (Id),
  FOREIGN KEY (Pupil) REFERENCES Learners (Id),
  FOREIGN KEY (Taught_By) REFERENCES Instructors (Id),
  FOREIGN KEY (Unit) REFERENCES Vehicles (Id)
);
INSERT INTO Lessons VALUES
  (1, 1, 1, 1, '2024-01-08', 60, 38, 'done'),
  (2, 1, 1, 1, '2024-01-15', 90, 57, 'done'),
  (3, 2, 2, 2, '2023-11-02', 60, 34, 'done'),
  (4, 3, 1, 3, '2024-02-06', 120, 76, 'done'),
  (5, 4, 3, 2, '2024-02-09', 60, 31, 'cancelled'),
  (6, 5, 2, 4, '2024-03-12', 90, 51, 'done'),
  (7, 1, 3, 1, '2024-03-20', 45, 24, 'cancelled'),
  (8, 6, 1, 3, '2023-10-17', 150, 95, 'done'),
  (9, 2, 2, 1, '2023-12-04', 60, 34, 'done');

CREATE TABLE Exams (
  Id INTEGER,
  Candidate INTEGER,
  Type TEXT,
  Date TEXT_DATE,
  Result TEXT,
  Num_of_Faults INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Candidate) REFERENCES Learners (Id)
);
INSERT INTO Exams VALUES
  (1, 2, 'theory', '2023-10-05', 'PASS', 2),
  (2, 2, 'practical', '2023-12-18', 'PASS', 4),
  (3, 6, 'theory', '2023-09-11', 'PASS', 1),
  (4, 6, 'practical', '2023-11-20', 'FAIL', 14),
  (5, 6, 'practical', '2024-01-22', 'PASS', 5),
  (6, 1, 'theory', '2024-02-26', 'FAIL', 9),
  (7, 3, 'theory', '2024-03-04', 'PASS', 3);
