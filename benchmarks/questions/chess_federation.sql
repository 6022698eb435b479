CREATE TABLE Clubs (
  Id INTEGER,
  Name TEXT,
  City TEXT,
  Year INTEGER,
  Num_of_Members INTEGER,
  Annual_Fee TEXT,
  PRIMARY KEY (Id)
);
INSERT INTO Clubs VALUES
  (1, 'Black Knights', 'Trieste', 1924, 120, '90'),
  (2, 'Passed Pawn', 'Graz', 1978, 45, '120'),
  (3, 'Long Castle', 'Porto', 1951, 80, '60'),
  (4, 'Quiet Move', 'Trieste', 2011, 22, '35');

CREATE TABLE Players (
  Id INTEGER,
  first_name TEXT,
  last_name TEXT,
  Country TEXT,
  sex TEXT,
  birth_year INTEGER,
  Rating INTEGER,
  Rank INTEGER,
  Title TEXT,
  Plays_For INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Plays_For) REFERENCES Clubs (Id)
);
INSERT INTO Players VALUES
  (1, 'Irina', 'Dolen', 'Slovenia', 'F', 1994, 2510, 2, 'GM', 1),
  (2, 'Marco', 'Bishop', 'Italy', 'M', 1981, 2565, 1, 'GM', 1),
  (3, 'Anke', 'Roth', 'Austria', 'F', 2002, 2380, 4, 'IM', 2),
  (4, 'Tiago', 'Lemos', 'Portugal', 'M', 1975, 2440, 3, 'IM', 3),
  (5, 'Sara', 'Young', 'Italy', 'F', 2007, 2150, 7, 'FM', 1),
  (6, 'Felix', 'Auer', 'Austria', 'M', 1999, 2310, 5, 'FM', 2),
  (7, 'Dario', 'Conti', 'Italy', 'M', 1962, 2220, 6, 'FM', 1),
  (8, 'Ines', 'Prado', 'Portugal', 'F', 2005, 2040, 8, 'CM', 3);

CREATE TABLE Tournaments (
  Id INTEGER,
  Name TEXT,
  Country TEXT,
  Year INTEGER,
  Type TEXT,
  Total_Prize_Money INTEGER,
  Num_of_Rounds INTEGER,
  Host INTEGER,
  PRIMARY KEY (Id),
  FOREIGN KEY (Host) REFERENCES Clubs (Id)
);
INSERT INTO Tournaments VALUES
  (1, 'Harbour Open', 'Italy', 2022, 'classical', 12000, 9, 1),
  (2, 'Alpine Cup', 'Austria', 2022, 'rapid', 5000, 7, 2),
  (3, 'Atlantic Masters', 'Portugal', 2023, 'classical', 20000, 11, 3),
  (4, 'Midnight Trophy', 'Italy', 2023, 'blitz', 1500, 13, 1),
  (5, 'Spring Challenge', 'Italy', 2024, 'classical', 8000, 5, 1);

CREATE TABLE Ref_Openings (
  Code TEXT,
  Name TEXT,
  Family TEXT,
  PRIMARY KEY (Code)
);
INSERT INTO Ref_Openings VALUES
  ('B20', 'Sicilian', 'semi-open'),
  ('C00', 'French', 'semi-open'),
  ('C60', 'Ruy Lopez', 'open'),
  ('D10', 'Slav', 'closed'),
  ('A02', 'Bird', 'flank');

CREATE TABLE Games (
  Id INTEGER,
  Event INTEGER,
  Date TEXT_DATE,
  winner_name TEXT,
  loser_name TEXT,
  winner_age INTEGER,
  loser_age INTEGER,
  Num_of_Moves INTEGER,
  minutes INTEGER,
  eco TEXT,
  ended_by TEXT,
  round TEXT,
  PRIMARY KEY (Id),
  FOREIGN KEY (Event) REFERENCES Tournaments (Id),
  FOREIGN KEY (eco) REFERENCES Ref_Openings (Code)
);
INSERT INTO Games VALUES
  (1, 1, '2022-05-03', 'Marco Bishop', 'Anke Roth', 41, 20, 44, 210, 'B20', 'resignation', 'first'),
  (2, 1, '2022-05-09', 'Irina Dolen', 'Marco Bishop', 28, 41, 71, 305, 'D10', 'resignation', 'final'),
  (3, 2, '2022-10-15', 'Anke Roth', 'Felix Auer', 20, 23, 38, 46, 'B20', 'time', 'final'),
  (4, 3, '2023-03-06', 'Marco Bishop', 'Dario Conti', 42, 61, 29, 140, 'C60', 'mate', 'first'),
  (5, 3, '2023-03-07', 'Tiago Lemos', 'Sara Young', 48, 16, 56, 250, 'C00', 'resignation', 'first'),
  (6, 3, '2023-03-14', 'Marco Bishop', 'Tiago Lemos', 42, 48, 62, 280, 'B20', 'resignation', 'final'),
  (7, 4, '2023-08-19', 'Sara Young', 'Dario Conti', 16, 61, 24, 8, 'B20', 'mate', 'first'),
  (8, 4, '2023-08-20', 'Irina Dolen', 'Dario Conti', 29, 61, 49, 10, 'C00', 'time', 'final');

CREATE TABLE Entries (
  Person INTEGER,
  Event INTEGER,
  Total REAL,
  Rank INTEGER,
  PRIMARY KEY (Person, Event),
  FOREIGN KEY (Person) REFERENCES Players (Id),
  FOREIGN KEY (Event) REFERENCES Tournaments (Id)
);
INSERT INTO Entries VALUES
  (1, 1, 7.5, 1),
  (2, 1, 7, 2),
  (3, 1, 5, 3),
  (3, 2, 6, 1),
  (6, 2, 5.5, 2),
  (2, 3, 9, 1),
  (4, 3, 8, 2),
  (5, 3, 4.5, 3),
  (7, 3, 3, 4),
  (1, 4, 11, 1),
  (7, 4, 8.5, 2),
  (5, 4, 6.5, 3);
