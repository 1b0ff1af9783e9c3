CREATE TABLE renamed (id int PRIMARY KEY, code text NOT NULL);
ALTER TABLE renamed RENAME TO orders;
ALTER TABLE orders DROP CONSTRAINT renamed_pkey, ADD PRIMARY KEY (code, id);

CREATE TABLE merged (a int, CONSTRAINT only_a UNIQUE (a), PRIMARY KEY (a));
ALTER TABLE merged DROP CONSTRAINT only_a;

CREATE TABLE promoted (a int, b int, attribute int);
CREATE UNIQUE INDEX CONCURRENTLY by_a ON promoted USING btree (a ASC NULLS LAST);
ALTER TABLE promoted ADD CONSTRAINT promoted_key PRIMARY KEY USING INDEX by_a;
ALTER TABLE promoted ADD b2 text, DROP b, ADD b text, DROP attribute;

CREATE TABLE a_table_whose_name_is_longer_than_the_sixty_three_bytes_that_postgres_keeps (
    id int PRIMARY KEY
);
ALTER TABLE a_table_whose_name_is_longer_than_the_sixty_three_bytes_that_postgres_keeps
    DROP CONSTRAINT a_table_whose_name_is_longer_than_the_sixty_three_bytes_th_pkey;

CREATE TABLE identified (a int NOT NULL, b int NOT NULL, UNIQUE (a, b));
ALTER TABLE identified REPLICA IDENTITY USING INDEX identified_a_b_key;
ALTER TABLE identified RENAME b TO c;
CREATE TABLE orphaned (a int NOT NULL);
CREATE UNIQUE INDEX gone ON orphaned (a);
ALTER TABLE ONLY orphaned REPLICA IDENTITY USING INDEX gone;
DROP INDEX gone;

CREATE TABLE deferred (a int PRIMARY KEY INITIALLY DEFERRED, b int, c text);
CREATE UNIQUE INDEX ON deferred (lower(c));
ALTER TABLE deferred ADD d int, ADD CHECK (d > 0), ENABLE ROW LEVEL SECURITY, OWNER TO postgres;

CREATE TABLE optioned (
    a int GENERATED ALWAYS AS IDENTITY (START WITH 5) CONSTRAINT a_key UNIQUE NULLS NOT DISTINCT,
    b text COMPRESSION pglz CONSTRAINT b_present NOT NULL CHECK (b <> '') NO INHERIT,
    c int REFERENCES promoted (a) MATCH FULL ON DELETE SET NULL (c) NOT DEFERRABLE,
    d int DEFAULT CASE WHEN true THEN 1 ELSE NULL END,
    FOREIGN KEY (d) REFERENCES promoted, EXCLUDE (d WITH =), UNIQUE (c) INCLUDE (b)
) WITH (fillfactor = 70);
ALTER TABLE optioned RENAME CONSTRAINT a_key TO first_key;
ALTER INDEX first_key RENAME TO second_key;
ALTER TABLE optioned_c_b_key RENAME TO third_key;
ALTER TABLE optioned ALTER b DROP NOT NULL, ALTER c SET DEFAULT 1, ALTER c SET STATISTICS 10, SET UNLOGGED;
