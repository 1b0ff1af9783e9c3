CREATE TABLE orders (id int);
CREATE TABLE "Customers" (id int);
CREATE FUNCTION never_called() RETURNS void LANGUAGE sql AS 'DROP TABLE orders';

CREATE PROCEDURE stamp(target regclass, suffix text DEFAULT 'at') LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ADD COLUMN %I timestamptz NOT NULL', target, 'created_' || suffix);
END $$;
CALL stamp('orders');
CALL stamp(suffix => 'on', target => '"Customers"');

CREATE FUNCTION has_column(text, text) RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM information_schema.columns WHERE table_name = $1 AND column_name = $2)
$$ LANGUAGE sql;
CREATE OR REPLACE FUNCTION ensure(t text, VARIADIC names text[]) RETURNS void AS $$
DECLARE name text;
BEGIN
    FOREACH name IN ARRAY names LOOP
        CONTINUE WHEN has_column(t, name);
        EXECUTE format('ALTER TABLE %1$I ADD %2$I int', t, name);
    END LOOP;
END $$ LANGUAGE 'plpgsql';
SELECT ensure('orders', 'id', 'a', 'b');
SELECT ensure(t, 'c') FROM unnest(ARRAY['orders', 'Customers']) AS t;

CREATE TABLE shards (id int PRIMARY KEY) PARTITION BY HASH (id);
DO $$
DECLARE
    r record;
    n int := 0;
BEGIN
    FOR i IN 0..1 LOOP
        EXECUTE format('CREATE TABLE shard_%s PARTITION OF shards FOR VALUES WITH (MODULUS 2, REMAINDER %s)',
                       lpad(i::text, 2, '0'), i);
    END LOOP;
    FOR r IN SELECT schemaname, tablename FROM pg_tables
             WHERE schemaname = 'public' AND tablename NOT LIKE 'shard%' ORDER BY 2 LOOP
        EXECUTE format('ALTER TABLE %I.%I REPLICA IDENTITY FULL', r.schemaname, r.tablename);
    END LOOP;
    FOR r IN SELECT * FROM (VALUES ('d', 'text'), ('e', 'date')) v(name, type) LOOP
        EXECUTE concat('ALTER TABLE orders ADD ', r.name, ' ', r.type);
    END LOOP;
    WHILE n < 5 LOOP
        n = n + 1;
        EXIT WHEN n > 2;
        EXECUTE 'ALTER TABLE orders ADD extra_' || n || ' int';
    END LOOP;
END $$;

CREATE FUNCTION atomic_body() RETURNS int LANGUAGE sql BEGIN ATOMIC SELECT 1; SELECT 2; END;
