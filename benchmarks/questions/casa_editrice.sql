CREATE TABLE autori (
  id_autore INTEGER,
  nome TEXT,
  cognome TEXT,
  sesso TEXT,
  anno_nascita INTEGER,
  citta TEXT,
  PRIMARY KEY (id_autore)
);
INSERT INTO autori VALUES
  (1, 'Elena', 'Marchetti', 'F', 1968, 'Torino'),
  (2, 'Giulio', 'Sartori', 'M', 1955, 'Bologna'),
  (3, 'Marta', 'De Santis', 'F', 1987, 'Roma'),
  (4, 'Piero', 'Lanza', 'M', 1974, 'Torino'),
  (5, 'Chiara', 'Bellomo', 'F', 1992, 'Bari'),
  (6, 'Andrea', 'Furlan', 'M', 1981, 'Trieste'),
  (7, 'Silvia', 'Cattaneo', 'F', 1949, 'Torino'),
  (8, 'Nicola', 'Greco', 'M', 1996, 'Roma');

CREATE TABLE collane (
  id_collana INTEGER,
  nome_collana TEXT,
  genere TEXT,
  anno_avvio INTEGER,
  PRIMARY KEY (id_collana)
);
INSERT INTO collane VALUES
  (1, 'Ombre', 'giallo', 1998),
  (2, 'Orizzonti', 'narrativa', 1985),
  (3, 'Lanterne', 'saggistica', 2004),
  (4, 'Aquiloni', 'ragazzi', 2012),
  (5, 'Sassi', 'poesia', 1991),
  (6, 'Esordi', 'narrativa', 2019),
  (7, 'Bussole', 'saggistica', 2021),
  (8, 'Maree', 'narrativa', 2023);

CREATE TABLE libri (
  id_libro INTEGER,
  titolo TEXT,
  id_collana INTEGER,
  anno_pubbl INTEGER,
  n_pag INTEGER,
  prezzo REAL,
  tiratura INTEGER,
  ebook TEXT,
  PRIMARY KEY (id_libro),
  FOREIGN KEY (id_collana) REFERENCES collane (id_collana)
);
INSERT INTO libri VALUES
  (1, 'La notte del faro', 1, 2018, 312, 17.5, 12000, 'S'),
  (2, 'Delitto a Porta Susa', 1, 2021, 286, 16, 18000, 'S'),
  (3, 'Il sale e la neve', 2, 2015, 428, 21, 7000, 'N'),
  (4, 'Storia del pane', 3, 2020, 510, 28, 3500, 'S'),
  (5, 'Tito e la balena', 4, 2022, 64, 12.9, 9000, 'N'),
  (6, 'Versi di vetro', 5, 2011, 96, 11, 800, 'N'),
  (7, 'Estate minima', 6, 2023, 174, 15, 2500, 'S'),
  (8, 'Ultima notte a Trieste', 1, 2023, 340, 18.5, 15000, 'S'),
  (9, 'Le vie della seta blu', 3, 2017, 388, 24, 4000, 'N'),
  (10, 'Case di ringhiera', 2, 2021, 256, 19, 6000, 'S');

CREATE TABLE libri_autori (
  id_libro INTEGER,
  id_autore INTEGER,
  perc_diritti REAL,
  PRIMARY KEY (id_libro, id_autore),
  FOREIGN KEY (id_libro) REFERENCES libri (id_libro),
  FOREIGN KEY (id_autore) REFERENCES autori (id_autore)
);
INSERT INTO libri_autori VALUES
  (1, 1, 10),
  (2, 1, 6),
  (2, 4, 6),
  (3, 7, 12),
  (4, 2, 8),
  (5, 3, 7),
  (6, 7, 5),
  (7, 5, 7.5),
  (8, 6, 9),
  (9, 2, 5),
  (9, 4, 4),
  (10, 1, 11);

CREATE TABLE librerie (
  id_libreria INTEGER,
  insegna TEXT,
  comune TEXT,
  mq INTEGER,
  indipendente BOOLEAN,
  PRIMARY KEY (id_libreria)
);
INSERT INTO librerie VALUES
  (1, 'Il Segnalibro', 'Milano', 140, 1),
  (2, 'Pagina Dodici', 'Verona', 85, 1),
  (3, 'Emporio Lettura', 'Milano', 620, 0),
  (4, 'La Civetta', 'Napoli', 60, 1),
  (5, 'Carta Canta', 'Firenze', 110, 1),
  (6, 'Binario Libri', 'Milano', 300, 0),
  (7, 'Il Gabbiano', 'Genova', 75, 1),
  (8, 'Piazza Grande', 'Napoli', 410, 0);

CREATE TABLE ordini (
  id_ordine INTEGER,
  id_libreria INTEGER,
  id_libro INTEGER,
  data_ord TEXT_DATE,
  qta INTEGER,
  stato TEXT,
  PRIMARY KEY (id_ordine),
  FOREIGN KEY (id_libreria) REFERENCES librerie (id_libreria),
  FOREIGN KEY (id_libro) REFERENCES libri (id_libro)
);
INSERT INTO ordini VALUES
  (1, 1, 1, '2024-09-12', 20, 'consegnato'),
  (2, 3, 2, '2024-10-03', 150, 'consegnato'),
  (3, 3, 8, '2024-11-21', 120, 'consegnato'),
  (4, 4, 6, '2024-12-05', 5, 'annullato'),
  (5, 2, 5, '2025-01-16', 30, 'consegnato'),
  (6, 6, 2, '2025-02-11', 80, 'spedito'),
  (7, 1, 7, '2025-02-27', 15, 'consegnato'),
  (8, 3, 4, '2025-03-14', 40, 'spedito'),
  (9, 8, 2, '2025-04-02', 60, 'annullato'),
  (10, 5, 1, '2025-04-22', 25, 'consegnato'),
  (11, 8, 8, '2025-05-09', 70, 'spedito');

CREATE TABLE _labels (table_name TEXT, column_name TEXT, label TEXT);
INSERT INTO _labels VALUES
  ('autori', '', 'autori'),
  ('autori', 'id_autore', 'id autore'),
  ('autori', 'nome', 'nome'),
  ('autori', 'cognome', 'cognome'),
  ('autori', 'sesso', 'sesso (M o F)'),
  ('autori', 'anno_nascita', 'anno di nascita'),
  ('autori', 'citta', 'città'),
  ('collane', '', 'collane'),
  ('collane', 'id_collana', 'id collana'),
  ('collane', 'nome_collana', 'nome della collana'),
  ('collane', 'genere', 'genere'),
  ('collane', 'anno_avvio', 'anno di avvio'),
  ('libri', '', 'libri'),
  ('libri', 'id_libro', 'id libro'),
  ('libri', 'titolo', 'titolo'),
  ('libri', 'id_collana', 'id collana'),
  ('libri', 'anno_pubbl', 'anno di pubblicazione'),
  ('libri', 'n_pag', 'numero di pagine'),
  ('libri', 'prezzo', 'prezzo'),
  ('libri', 'tiratura', 'tiratura'),
  ('libri', 'ebook', 'disponibile in ebook (S o N)'),
  ('libri_autori', '', 'autori dei libri'),
  ('libri_autori', 'id_libro', 'id libro'),
  ('libri_autori', 'id_autore', 'id autore'),
  ('libri_autori', 'perc_diritti', 'percentuale dei diritti'),
  ('librerie', '', 'librerie'),
  ('librerie', 'id_libreria', 'id libreria'),
  ('librerie', 'insegna', 'nome della libreria'),
  ('librerie', 'comune', 'comune'),
  ('librerie', 'mq', 'superficie in metri quadri'),
  ('librerie', 'indipendente', 'indipendente'),
  ('ordini', '', 'ordini'),
  ('ordini', 'id_ordine', 'id ordine'),
  ('ordini', 'id_libreria', 'id libreria'),
  ('ordini', 'id_libro', 'id libro'),
  ('ordini', 'data_ord', 'data dell''ordine'),
  ('ordini', 'qta', 'quantità di copie'),
  ('ordini', 'stato', 'stato');
