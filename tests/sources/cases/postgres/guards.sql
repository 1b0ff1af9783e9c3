CREATE TYPE status AS ENUM ('new');
CREATE TABLE customers (id int PRIMARY KEY);
CREATE TABLE orders (id int PRIMARY KEY, old_name varchar(20), customer_id int REFERENCES customers);

DO $$ BEGIN
    IF EXISTS (SELECT 1 FROM information_schema.columns
               WHERE table_schema = current_schema() AND table_name = 'orders' AND column_name = 'old_name')
    THEN ALTER TABLE orders RENAME old_name TO name;
    ELSE ALTER TABLE orders ADD never int;
    END IF;
END $$;

DO $$
<<widen>>
DECLARE
    is_short boolean := false;
BEGIN
    SELECT count(*) != 0 INTO is_short FROM information_schema.columns
    WHERE table_name = 'orders' AND column_name = 'name' AND NOT data_type = 'text';
    IF is_short THEN ALTER TABLE orders ALTER name TYPE text; END IF;
END widen $$;

DO LANGUAGE plpgsql $body$ BEGIN
    IF to_regclass('public.legacy') IS NOT NULL THEN
        DROP TABLE orders;
    END IF;
    IF NOT EXISTS (SELECT * FROM pg_type t INNER JOIN pg_namespace n ON n.oid = t.typnamespace
                   WHERE n.nspname = current_schema() AND t.typname = 'status') THEN
        ALTER TABLE orders ADD never int;
    END IF;
    PERFORM 1 FROM pg_attribute WHERE attrelid = 'orders'::regclass AND attname = 'state' AND NOT attisdropped;
    IF NOT FOUND THEN ALTER TABLE orders ADD state status; END IF;
END $body$;

DO $$
DECLARE key_name text;
BEGIN
    SELECT conname INTO key_name FROM pg_constraint
    WHERE conrelid = 'orders'::regclass AND contype = 'p';
    EXECUTE 'ALTER TABLE orders DROP CONSTRAINT ' || quote_ident(key_name);
    IF (SELECT count(*) FROM pg_index i JOIN pg_attribute a
          ON a.attrelid = i.indrelid AND a.attnum = ANY (i.indkey)
        WHERE i.indrelid = 'orders'::regclass AND i.indisprimary) = 0 THEN
        ALTER TABLE orders ADD PRIMARY KEY (customer_id, id);
    END IF;
END $$;

DO $$ BEGIN
    ALTER TABLE orders ADD name int;
    ALTER TABLE orders ADD never int;
EXCEPTION WHEN duplicate_column THEN
    ALTER TABLE orders ADD handled int;
END $$;

DO 'BEGIN CASE (SELECT is_nullable FROM information_schema.columns
                WHERE table_name = ''orders'' AND column_name = ''handled'')
    WHEN ''YES'', ''MAYBE'' THEN ALTER TABLE orders ALTER handled SET NOT NULL; ELSE NULL; END CASE; END';

DO $$
DECLARE key_name text; n int; r record;
BEGIN
    SELECT tc.constraint_name INTO STRICT key_name FROM information_schema.table_constraints tc
    JOIN information_schema.constraint_column_usage u USING (constraint_schema, constraint_name)
    WHERE constraint_type = 'PRIMARY KEY' AND tc.table_name = 'customers'
      AND tc.table_catalog = current_database();
    EXECUTE format('ALTER TABLE customers DROP CONSTRAINT %I CASCADE', key_name);
    SELECT INTO n count(*) FROM pg_attribute
    WHERE attrelid = 'orders'::regclass AND format_type(atttypid, atttypmod) IS NOT DISTINCT FROM 'text';
    FOR r IN SELECT c.oid::regclass AS name FROM pg_catalog.pg_class c, pg_namespace s
             WHERE s.oid = c.relnamespace AND relkind = 'r' AND nspname = 'public' AND relname !~ '^ord' LOOP
        EXECUTE 'ALTER TABLE ' || r.name || ' ADD texts_' || n || ' int';
    END LOOP;
END $$;

-- None of these equalities holds of every row that is found.
DO $$ BEGIN
    IF EXISTS (SELECT FROM pg_constraint c, pg_tables
               WHERE tablename = 'customers' AND c.conname = 'orders_pkey') THEN
        ALTER TABLE orders ADD of_later_source int;
    END IF;
    IF EXISTS (SELECT FROM pg_constraint WHERE (conname = 'other') <> true) THEN
        ALTER TABLE orders ADD compared int;
    END IF;
    IF EXISTS (SELECT FROM pg_constraint
               WHERE CASE WHEN true AND conname = 'other' AND true THEN false ELSE true END) THEN
        ALTER TABLE orders ADD in_case int;
    END IF;
END $$;
