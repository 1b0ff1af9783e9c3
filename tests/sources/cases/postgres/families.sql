CREATE TABLE events (id bigint, day date, PRIMARY KEY (id, day)) PARTITION BY RANGE (day);
ALTER TABLE events REPLICA IDENTITY FULL;
CREATE TABLE events_2024 PARTITION OF events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
CREATE TABLE events_old (LIKE events);
ALTER TABLE events ATTACH PARTITION events_old DEFAULT;
ALTER TABLE events ADD kind text NOT NULL DEFAULT 'click';
ALTER TABLE events DETACH PARTITION events_old;
ALTER TABLE events RENAME kind TO type;

CREATE TABLE vehicles (id int PRIMARY KEY, wheels int);
CREATE TABLE cars (doors int, wheels int NOT NULL) INHERITS (vehicles);
ALTER TABLE vehicles ADD colour text, DROP wheels;

CREATE TABLE priced (net int, gross int GENERATED ALWAYS AS (net * 2) STORED, note text DEFAULT '');
CREATE TABLE plain_copy (LIKE priced);
CREATE TABLE full_copy (LIKE priced INCLUDING ALL);
ALTER TABLE priced DROP net CASCADE;
CREATE FUNCTION doubled(n int) RETURNS int IMMUTABLE RETURN n * 2;
ALTER TABLE plain_copy ADD twice int GENERATED ALWAYS AS (doubled(net)) STORED;
DROP FUNCTION doubled(int) CASCADE;
