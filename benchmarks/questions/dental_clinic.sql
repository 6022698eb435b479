CREATE TABLE Insurers (
  insurer_id INTEGER,
  insurer_name TEXT,
  cover_pct INTEGER,
  phone TEXT,
  PRIMARY KEY (insurer_id)
);
INSERT INTO Insurers VALUES
  (1, 'Bluefield', 80, '020-555-0141'),
  (2, 'SafeSmile', 60, '020-555-0178'),
  (3, 'Meridian Mutual', 50, '031-555-0112'),
  (4, 'Oakline', 70, '031-555-0190'),
  (5, 'Corvus Health', 90, '044-555-0133'),
  (6, 'Penny Plan', 30, '044-555-0165'),
  (7, 'Lantern', 65, '020-555-0109'),
  (8, 'Truecare', 75, '031-555-0157');

CREATE TABLE Patients (
  pat_id INTEGER,
  Fname TEXT,
  Lname TEXT,
  dob TEXT_DATE,
  Sex TEXT,
  town TEXT,
  email TEXT,
  smoker TEXT,
  insurer_id INTEGER,
  PRIMARY KEY (pat_id),
  FOREIGN KEY (insurer_id) REFERENCES Insurers (insurer_id)
);
INSERT INTO Patients VALUES
  (1, 'Clara', 'Benn', '1984-04-12', 'F', 'Millbrook', 'cbenn@example.org', 'N', 1),
  (2, 'Tomas', 'Rivera', '1959-10-03', 'M', 'Ashford', 'trivera@example.com', 'Y', 2),
  (3, 'Yuki', 'Harada', '2001-01-27', 'F', 'Millbrook', 'yuki.h@example.com', 'N', 1),
  (4, 'Peter', 'Gault', '1972-07-19', 'M', 'Kingsley', 'pgault@example.org', 'Y', NULL),
  (5, 'Amara', 'Diallo', '1995-12-08', 'F', 'Ashford', 'amara@example.net', 'N', 3),
  (6, 'Leo', 'Stanek', '2014-05-30', 'M', 'Millbrook', 'stanek@example.com', 'N', 1),
  (7, 'Ruth', 'Ellery', '1946-02-14', 'F', 'Redhill', 'rellery@example.net', 'N', 5),
  (8, 'Simon', 'Voss', '1988-09-21', 'M', 'Kingsley', 'svoss@example.com', 'Y', 2),
  (9, 'Nadia', 'Karim', '1979-03-05', 'F', 'Millbrook', 'nkarim@example.org', 'Y', 4),
  (10, 'Oscar', 'Lund', '2009-11-11', 'M', 'Ashford', 'olund@example.com', 'N', NULL);

CREATE TABLE Dentists (
  dent_id INTEGER,
  full_name TEXT,
  specialty TEXT,
  yrs_exp INTEGER,
  hourly_rate REAL,
  room_no TEXT,
  PRIMARY KEY (dent_id)
);
INSERT INTO Dentists VALUES
  (1, 'Helen Ward', 'general', 18, 95, '11'),
  (2, 'Marco Sala', 'orthodontics', 12, 130, '12'),
  (3, 'Priya Nair', 'surgery', 21, 170, '21'),
  (4, 'Jonas Beck', 'general', 4, 70, '14'),
  (5, 'Lucy Amato', 'pediatric', 9, 88, '15'),
  (6, 'Victor Hale', 'surgery', 7, 140, '22'),
  (7, 'Anne Dufour', 'general', 26, 105, '16'),
  (8, 'Karl Imhof', 'orthodontics', 2, 82, '23');

CREATE TABLE Ref_Procedures (
  proc_code TEXT,
  proc_desc TEXT,
  category TEXT,
  fee REAL,
  mins INTEGER,
  PRIMARY KEY (proc_code)
);
INSERT INTO Ref_Procedures VALUES
  ('CHK', 'Check-up', 'preventive', 45, 20),
  ('SCL', 'Scaling', 'preventive', 70, 35),
  ('FIL', 'Composite filling', 'restorative', 120, 40),
  ('RCT', 'Root canal', 'restorative', 480, 90),
  ('EXT', 'Tooth extraction', 'surgical', 160, 30),
  ('IMP', 'Implant', 'surgical', 1450, 120),
  ('WHT', 'Tooth whitening', 'cosmetic', 260, 60),
  ('CRN', 'Ceramic crown', 'restorative', 690, 75);

CREATE TABLE Appointments (
  appt_id INTEGER,
  pat_id INTEGER,
  dent_id INTEGER,
  appt_date TEXT_DATE,
  status TEXT,
  amt_paid REAL,
  PRIMARY KEY (appt_id),
  FOREIGN KEY (pat_id) REFERENCES Patients (pat_id),
  FOREIGN KEY (dent_id) REFERENCES Dentists (dent_id)
);
INSERT INTO Appointments VALUES
  (1, 1, 1, '2024-09-09', 'completed', 115),
  (2, 2, 3, '2024-10-14', 'completed', 160),
  (3, 3, 1, '2024-11-04', 'cancelled', 0),
  (4, 2, 3, '2024-12-02', 'completed', 1200),
  (5, 5, 4, '2025-01-13', 'completed', 165),
  (6, 6, 5, '2025-01-28', 'completed', 45),
  (7, 7, 7, '2025-02-17', 'completed', 900),
  (8, 1, 4, '2025-03-10', 'cancelled', 0),
  (9, 8, 1, '2025-03-24', 'missed', 0),
  (10, 2, 1, '2025-04-07', 'completed', 70),
  (11, 9, 6, '2025-05-19', 'completed', 150),
  (12, 3, 2, '2025-06-02', 'completed', 40);

CREATE TABLE Appointment_Procedures (
  appt_id INTEGER,
  proc_code TEXT,
  qty INTEGER,
  PRIMARY KEY (appt_id, proc_code),
  FOREIGN KEY (appt_id) REFERENCES Appointments (appt_id),
  FOREIGN KEY (proc_code) REFERENCES Ref_Procedures (proc_code)
);
INSERT INTO Appointment_Procedures VALUES
  (1, 'CHK', 1),
  (1, 'SCL', 1),
  (2, 'EXT', 1),
  (4, 'IMP', 1),
  (5, 'CHK', 1),
  (5, 'FIL', 2),
  (6, 'CHK', 1),
  (7, 'RCT', 1),
  (7, 'CRN', 1),
  (10, 'SCL', 1),
  (11, 'EXT', 2),
  (12, 'CHK', 1);

CREATE TABLE _labels (table_name TEXT, column_name TEXT, label TEXT);
INSERT INTO _labels VALUES
  ('Insurers', '', 'insurers'),
  ('Insurers', 'insurer_id', 'insurer id'),
  ('Insurers', 'insurer_name', 'insurer name'),
  ('Insurers', 'cover_pct', 'percentage covered'),
  ('Insurers', 'phone', 'phone'),
  ('Patients', '', 'patients'),
  ('Patients', 'pat_id', 'patient id'),
  ('Patients', 'Fname', 'first name'),
  ('Patients', 'Lname', 'last name'),
  ('Patients', 'dob', 'date of birth'),
  ('Patients', 'Sex', 'sex'),
  ('Patients', 'town', 'town'),
  ('Patients', 'email', 'email address'),
  ('Patients', 'smoker', 'is a smoker (Y or N)'),
  ('Patients', 'insurer_id', 'insurer id'),
  ('Dentists', '', 'dentists'),
  ('Dentists', 'dent_id', 'dentist id'),
  ('Dentists', 'full_name', 'full name'),
  ('Dentists', 'specialty', 'specialty'),
  ('Dentists', 'yrs_exp', 'years of experience'),
  ('Dentists', 'hourly_rate', 'hourly rate'),
  ('Dentists', 'room_no', 'room number'),
  ('Ref_Procedures', '', 'procedure'),
  ('Ref_Procedures', 'proc_code', 'procedure code'),
  ('Ref_Procedures', 'proc_desc', 'procedure description'),
  ('Ref_Procedures', 'category', 'category'),
  ('Ref_Procedures', 'fee', 'fee'),
  ('Ref_Procedures', 'mins', 'duration in minutes'),
  ('Appointments', '', 'appointments'),
  ('Appointments', 'appt_id', 'appointment id'),
  ('Appointments', 'pat_id', 'patient id'),
  ('Appointments', 'dent_id', 'dentist id'),
  ('Appointments', 'appt_date', 'appointment date'),
  ('Appointments', 'status', 'status'),
  ('Appointments', 'amt_paid', 'amount paid'),
  ('Appointment_Procedures', '', 'procedure performed in an appointment'),
  ('Appointment_Procedures', 'appt_id', 'appointment id'),
  ('Appointment_Procedures', 'proc_code', 'procedure code'),
  ('Appointment_Procedures', 'qty', 'quantity');
