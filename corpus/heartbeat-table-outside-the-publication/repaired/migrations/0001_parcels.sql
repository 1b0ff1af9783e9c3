CREATE TABLE parcels (
  id bigint PRIMARY KEY,
  label varchar(40) NOT NULL
);
CREATE TABLE pulse (id int PRIMARY KEY, at timestamptz);
INSERT INTO pulse VALUES (1, now());
CREATE PUBLICATION depot_pub FOR TABLE parcels, pulse;
