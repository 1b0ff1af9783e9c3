CREATE SCHEMA audit;
CREATE TABLE orders (id int PRIMARY KEY, total int, secret text);
CREATE TABLE customers (id int PRIMARY KEY);
CREATE TABLE dropped (id int);
CREATE PUBLICATION everything FOR ALL TABLES WITH (publish = 'insert');
CREATE PUBLICATION listed FOR TABLE ONLY orders (id, total) WHERE (id > 0), dropped;
CREATE PUBLICATION by_schema FOR TABLES IN SCHEMA audit, CURRENT_SCHEMA, TABLE customers;
CREATE PUBLICATION unused;
ALTER PUBLICATION by_schema DROP TABLES IN SCHEMA public;
ALTER PUBLICATION listed SET (publish_via_partition_root = on);
ALTER PUBLICATION listed RENAME TO cdc;
ALTER TABLE orders RENAME total TO amount;
ALTER TABLE orders RENAME TO purchases;
DROP TABLE dropped;
DROP PUBLICATION IF EXISTS unused, missing;
DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_publication WHERE pubname = 'cdc') THEN
        CREATE PUBLICATION cdc FOR ALL TABLES;
    ELSIF NOT EXISTS (
        SELECT FROM pg_publication_tables WHERE pubname = 'cdc' AND tablename = 'customers'
    ) THEN
        ALTER PUBLICATION cdc ADD TABLE customers;
    END IF;
END $$;
