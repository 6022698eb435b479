CREATE TABLE stop_list (
  stop_code TEXT,
  stop_name TEXT,
  county TEXT,
  n_platforms INTEGER,
  opened_yr INTEGER,
  step_free TEXT,
  PRIMARY KEY (stop_code)
);
INSERT INTO stop_list VALUES
  ('ALD', 'Alderwick', 'Northmoor', 6, 1862, 'T'),
  ('BRM', 'Bramley Cross', 'Northmoor', 2, 1889, 'F'),
  ('CRW', 'Carrow Bay', 'Seaholm', 4, 1871, 'T'),
  ('DNT', 'Dunthorpe', 'Eastvale', 3, 1904, 'T'),
  ('ELM', 'Elmstead Cross', 'Eastvale', 1, 1987, 'F'),
  ('FNW', 'Fenwater', 'Seaholm', 2, 1925, 'F'),
  ('GLS', 'Glassford', 'Northmoor', 8, 1848, 'T'),
  ('HRT', 'Hartsmere', 'Westfold', 1, 2009, 'T'),
  ('IVY', 'Ivybank', 'Northmoor', 2, 1956, 'F');

CREATE TABLE ref_unit_classes (
  class_code TEXT,
  class_name TEXT,
  builder TEXT,
  traction TEXT,
  max_kmh INTEGER,
  PRIMARY KEY (class_code)
);
INSERT INTO ref_unit_classes VALUES
  ('K1', 'Kestrel', 'Norvag', 'electric', 160),
  ('K2', 'Osprey', 'Norvag', 'electric', 200),
  ('M1', 'Badger', 'Holt Works', 'diesel', 120),
  ('M2', 'Otter', 'Holt Works', 'diesel', 110),
  ('B1', 'Firefly', 'Castell', 'battery', 140),
  ('E3', 'Heron', 'Castell', 'electric', 175),
  ('M3', 'Bison', 'Norvag', 'diesel', 130),
  ('E4', 'Swift', 'Ardent', 'electric', 220);

CREATE TABLE trains (
  train_id INTEGER,
  train_name TEXT,
  class_code TEXT,
  seats INTEGER,
  built_yr TEXT,
  mileage INTEGER,
  PRIMARY KEY (train_id),
  FOREIGN KEY (class_code) REFERENCES ref_unit_classes (class_code)
);
INSERT INTO trains VALUES
  (1, 'Morning Star', 'K1', 240, '2008', 910000),
  (2, 'Silver Arrow', 'K2', 380, '2018', 420000),
  (3, 'Old Faithful', 'M1', 120, '1991', 2150000),
  (4, 'Sea Breeze', 'M2', 96, '1997', 1730000),
  (5, 'Green Spark', 'B1', 150, '2023', 61000),
  (6, 'Northern Star', 'K1', 260, '2010', 845000),
  (7, 'Valley Queen', 'E3', 310, '2015', 560000),
  (8, 'Moor Rambler', 'K1', 220, '2006', 1020000);

CREATE TABLE drivers (
  driver_id INTEGER,
  fname TEXT,
  lname TEXT,
  sex TEXT,
  hired TEXT_DATE,
  salary INTEGER,
  base_stop TEXT,
  PRIMARY KEY (driver_id),
  FOREIGN KEY (base_stop) REFERENCES stop_list (stop_code)
);
INSERT INTO drivers VALUES
  (1, 'Alan', 'Pryce', 'M', '2004-05-17', 54000, 'ALD'),
  (2, 'Beth', 'Okafor', 'F', '2015-09-01', 47500, 'GLS'),
  (3, 'Colin', 'Marsh', 'M', '2021-02-08', 39000, 'CRW'),
  (4, 'Dina', 'Rahman', 'F', '2010-11-22', 51000, 'GLS'),
  (5, 'Ewan', 'Tolley', 'M', '2023-06-12', 36500, 'DNT'),
  (6, 'Fay', 'Lindqvist', 'F', '1999-03-29', 58200, 'ALD'),
  (7, 'Gareth', 'Nunn', 'M', '2018-01-15', 44000, 'GLS'),
  (8, 'Hamid', 'Soltani', 'M', '2012-07-02', 49000, 'CRW');

CREATE TABLE services (
  service_no INTEGER,
  from_stop TEXT,
  to_stop TEXT,
  train_id INTEGER,
  driver_id INTEGER,
  departs TEXT_DATETIME,
  dist_km INTEGER,
  fare REAL,
  delay_min INTEGER,
  PRIMARY KEY (service_no),
  FOREIGN KEY (from_stop) REFERENCES stop_list (stop_code),
  FOREIGN KEY (to_stop) REFERENCES stop_list (stop_code),
  FOREIGN KEY (train_id) REFERENCES trains (train_id),
  FOREIGN KEY (driver_id) REFERENCES drivers (driver_id)
);
INSERT INTO services VALUES
  (101, 'GLS', 'ALD', 1, 2, '2025-03-03 06:40:00', 48, 9.5, 0),
  (102, 'ALD', 'GLS', 1, 1, '2025-03-03 08:15:00', 48, 9.8, 4),
  (103, 'GLS', 'CRW', 2, 4, '2025-03-03 09:05:00', 132, 24, 12),
  (104, 'CRW', 'FNW', 4, 3, '2025-03-04 07:30:00', 21, 4.2, 0),
  (105, 'GLS', 'DNT', 7, 2, '2025-03-04 10:20:00', 87, 16.5, 27),
  (106, 'DNT', 'ELM', 5, 7, '2025-03-04 13:45:00', 15, 3.1, 2),
  (107, 'ALD', 'CRW', 6, 1, '2025-03-05 07:10:00', 104, 19, 8),
  (108, 'BRM', 'ALD', 3, 6, '2025-03-05 12:00:00', 26, 5.4, 41),
  (109, 'GLS', 'CRW', 2, 2, '2025-03-05 17:25:00', 132, 27.5, 0),
  (110, 'FNW', 'CRW', 4, 3, '2025-03-06 18:50:00', 21, 4.6, 6),
  (111, 'CRW', 'GLS', 2, 4, '2025-03-06 20:05:00', 135, 22, 15);

CREATE TABLE _labels (table_name TEXT, column_name TEXT, label TEXT);
INSERT INTO _labels VALUES
  ('stop_list', '', 'station'),
  ('stop_list', 'stop_code', 'station code'),
  ('stop_list', 'stop_name', 'station name'),
  ('stop_list', 'county', 'county'),
  ('stop_list', 'n_platforms', 'number of platforms'),
  ('stop_list', 'opened_yr', 'year opened'),
  ('stop_list', 'step_free', 'has step-free access (T or F)'),
  ('ref_unit_classes', '', 'train class'),
  ('ref_unit_classes', 'class_code', 'class code'),
  ('ref_unit_classes', 'class_name', 'class name'),
  ('ref_unit_classes', 'builder', 'builder'),
  ('ref_unit_classes', 'traction', 'traction'),
  ('ref_unit_classes', 'max_kmh', 'top speed in km/h'),
  ('trains', '', 'trains'),
  ('trains', 'train_id', 'train id'),
  ('trains', 'train_name', 'train name'),
  ('trains', 'class_code', 'class code'),
  ('trains', 'seats', 'number of seats'),
  ('trains', 'built_yr', 'year built'),
  ('trains', 'mileage', 'mileage'),
  ('drivers', '', 'drivers'),
  ('drivers', 'driver_id', 'driver id'),
  ('drivers', 'fname', 'first name'),
  ('drivers', 'lname', 'last name'),
  ('drivers', 'sex', 'sex (M or F)'),
  ('drivers', 'hired', 'hire date'),
  ('drivers', 'salary', 'salary'),
  ('drivers', 'base_stop', 'base station'),
  ('services', '', 'services'),
  ('services', 'service_no', 'service number'),
  ('services', 'from_stop', 'origin station'),
  ('services', 'to_stop', 'destination station'),
  ('services', 'train_id', 'train id'),
  ('services', 'driver_id', 'driver id'),
  ('services', 'departs', 'departure time'),
  ('services', 'dist_km', 'distance in km'),
  ('services', 'fare', 'fare'),
  ('services', 'delay_min', 'delay in minutes');
