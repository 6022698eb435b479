CREATE TABLE ground (
  gid INTEGER,
  gname TEXT,
  town TEXT,
  cap INTEGER,
  surface TEXT,
  PRIMARY KEY (gid)
);
INSERT INTO ground VALUES
  (1, 'Quarry Lane', 'Stanmoor', 18200, 'grass'),
  (2, 'Harbour Park', 'Portlow', 24500, 'grass'),
  (3, 'The Maltings', 'Burwell', 7600, 'artificial'),
  (4, 'Abbey Field', 'Stanmoor', 11300, 'hybrid'),
  (5, 'Kiln Road', 'Tadley', 5400, 'artificial'),
  (6, 'Beacon Park', 'Highcliff', 31000, 'hybrid'),
  (7, 'Water Meadow', 'Lynmouth', 9100, 'grass'),
  (8, 'Old Forge', 'Stanmoor', 3200, 'grass');

CREATE TABLE club (
  cid INTEGER,
  cname TEXT,
  est INTEGER,
  gid INTEGER,
  mgr TEXT,
  budget_m REAL,
  PRIMARY KEY (cid),
  FOREIGN KEY (gid) REFERENCES ground (gid)
);
INSERT INTO club VALUES
  (1, 'Stanmoor Rovers', 1888, 1, 'Ray Dobson', 14.5),
  (2, 'Portlow United', 1902, 2, 'Luis Prado', 22),
  (3, 'Burwell Brewers', 1931, 3, 'Tess Conway', 4.8),
  (4, 'Abbey Athletic', 1919, 4, 'Ian Mercer', 8.2),
  (5, 'Tadley Potters', 1964, 5, 'Joe Quill', 2.6),
  (6, 'Highcliff United', 1879, 6, 'Sven Aker', 27.4),
  (7, 'Lynmouth Swans', 1995, 7, 'Carl Finch', 6.1),
  (8, 'Forge Wanderers', 2008, 4, 'Mia Roth', 1.9);

CREATE TABLE footballer (
  fid INTEGER,
  first_nm TEXT,
  last_nm TEXT,
  cid INTEGER,
  pos TEXT,
  nat TEXT,
  age INTEGER,
  ht_cm INTEGER,
  foot TEXT,
  wage INTEGER,
  PRIMARY KEY (fid),
  FOREIGN KEY (cid) REFERENCES club (cid)
);
INSERT INTO footballer VALUES
  (1, 'Danny', 'Croft', 1, 'forward', 'England', 27, 183, 'R', 5200),
  (2, 'Mateo', 'Ibarra', 2, 'forward', 'Argentina', 24, 176, 'L', 8800),
  (3, 'Kofi', 'Mensah', 2, 'midfielder', 'Ghana', 29, 180, 'R', 7100),
  (4, 'Lars', 'Eide', 6, 'goalkeeper', 'Norway', 34, 196, 'R', 6400),
  (5, 'Rui', 'Tavares', 6, 'forward', 'Portugal', 22, 178, 'L', 9500),
  (6, 'Sam', 'Oakes', 3, 'defender', 'England', 31, 189, 'R', 1800),
  (7, 'Nico', 'Brandt', 4, 'midfielder', 'Germany', 19, 172, 'L', 2300),
  (8, 'Will', 'Harker', 1, 'defender', 'England', 25, 191, 'R', 3900),
  (9, 'Tiago', 'Neves', 6, 'midfielder', 'Portugal', 28, 174, 'R', 8100),
  (10, 'Ben', 'Ashby', 5, 'goalkeeper', 'England', 37, 193, 'L', 950),
  (11, 'Yaw', 'Boateng', 7, 'forward', 'Ghana', 21, 185, 'R', 2700),
  (12, 'Erik', 'Solheim', 6, 'defender', 'Norway', 26, 188, 'R', 5900);

CREATE TABLE fixture (
  fx_id INTEGER,
  played TEXT_DATE,
  home_cid INTEGER,
  away_cid INTEGER,
  hg INTEGER,
  ag INTEGER,
  att INTEGER,
  ref_nm TEXT,
  PRIMARY KEY (fx_id),
  FOREIGN KEY (home_cid) REFERENCES club (cid),
  FOREIGN KEY (away_cid) REFERENCES club (cid)
);
INSERT INTO fixture VALUES
  (1, '2024-08-17', 1, 2, 1, 2, 16900, 'Alice Thorne'),
  (2, '2024-08-24', 6, 3, 3, 0, 27400, 'Mark Ridley'),
  (3, '2024-09-14', 2, 6, 1, 1, 24100, 'Alice Thorne'),
  (4, '2024-10-05', 4, 1, 0, 1, 9800, 'Omar Said'),
  (5, '2024-11-09', 7, 5, 1, 0, 4300, 'Mark Ridley'),
  (6, '2025-01-11', 6, 1, 2, 0, 29800, 'Alice Thorne'),
  (7, '2025-02-01', 3, 4, 0, 0, 5100, 'Jill Penn'),
  (8, '2025-03-08', 2, 7, 1, 0, 19600, 'Omar Said'),
  (9, '2025-04-12', 6, 4, 0, 1, 22700, 'Alice Thorne');

CREATE TABLE goal_log (
  goal_id INTEGER,
  fx_id INTEGER,
  fid INTEGER,
  minute INTEGER,
  pen TEXT,
  PRIMARY KEY (goal_id),
  FOREIGN KEY (fx_id) REFERENCES fixture (fx_id),
  FOREIGN KEY (fid) REFERENCES footballer (fid)
);
INSERT INTO goal_log VALUES
  (1, 1, 1, 12, 'N'),
  (2, 1, 2, 48, 'N'),
  (3, 1, 3, 81, 'Y'),
  (4, 2, 5, 7, 'N'),
  (5, 2, 5, 39, 'Y'),
  (6, 2, 9, 66, 'N'),
  (7, 3, 2, 23, 'N'),
  (8, 3, 5, 90, 'N'),
  (9, 4, 1, 55, 'Y'),
  (10, 5, 11, 71, 'N'),
  (11, 6, 5, 31, 'N'),
  (12, 6, 12, 84, 'N'),
  (13, 8, 2, 62, 'N'),
  (14, 9, 7, 77, 'N');

CREATE TABLE _labels (table_name TEXT, column_name TEXT, label TEXT);
INSERT INTO _labels VALUES
  ('ground', '', 'ground'),
  ('ground', 'gid', 'ground id'),
  ('ground', 'gname', 'ground name'),
  ('ground', 'town', 'town'),
  ('ground', 'cap', 'capacity'),
  ('ground', 'surface', 'surface'),
  ('club', '', 'club'),
  ('club', 'cid', 'club id'),
  ('club', 'cname', 'club name'),
  ('club', 'est', 'year founded'),
  ('club', 'gid', 'home ground'),
  ('club', 'mgr', 'manager'),
  ('club', 'budget_m', 'budget in millions'),
  ('footballer', '', 'footballer'),
  ('footballer', 'fid', 'footballer id'),
  ('footballer', 'first_nm', 'first name'),
  ('footballer', 'last_nm', 'last name'),
  ('footballer', 'cid', 'club id'),
  ('footballer', 'pos', 'position'),
  ('footballer', 'nat', 'nationality'),
  ('footballer', 'age', 'age'),
  ('footballer', 'ht_cm', 'height in cm'),
  ('footballer', 'foot', 'preferred foot (L or R)'),
  ('footballer', 'wage', 'weekly wage'),
  ('fixture', '', 'match'),
  ('fixture', 'fx_id', 'match id'),
  ('fixture', 'played', 'date played'),
  ('fixture', 'home_cid', 'home club'),
  ('fixture', 'away_cid', 'away club'),
  ('fixture', 'hg', 'home goals'),
  ('fixture', 'ag', 'away goals'),
  ('fixture', 'att', 'attendance'),
  ('fixture', 'ref_nm', 'referee'),
  ('goal_log', '', 'goal'),
  ('goal_log', 'goal_id', 'goal id'),
  ('goal_log', 'fx_id', 'match id'),
  ('goal_log', 'fid', 'scorer'),
  ('goal_log', 'minute', 'minute'),
  ('goal_log', 'pen', 'was a penalty (Y or N)');
