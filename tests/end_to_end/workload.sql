-- Fills any Postgres schema. Each table gets four rows; then one is updated and one deleted.
CREATE SCHEMA workload;

CREATE VIEW workload.tables AS
SELECT oid::regclass AS name, 10 * (rank() OVER (ORDER BY relname <> 'orders', oid) - 1) AS base
FROM pg_class
WHERE relkind IN ('r', 'p') AND NOT relispartition AND oid >= 16384;

CREATE VIEW workload.columns AS
SELECT attrelid, attnum, attname, atttypid, atttypid::regtype::text AS type,
    EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND attnum = ANY(indkey)) AS is_key
FROM pg_attribute
WHERE attnum > 0 AND NOT attisdropped AND attgenerated = '';

CREATE FUNCTION workload.value(c workload.columns, n integer) RETURNS text LANGUAGE sql AS $$
    SELECT CASE
        WHEN c.type = 'uuid' THEN md5(n::text)
        WHEN c.attname = 'id' THEN n::text
        WHEN c.attname = 'revision' THEN '1'
        WHEN c.attname = 'priority' THEN nullif(n % 2, 0)::text
        -- Long enough for Postgres to store it out of line.
        WHEN c.attname = 'note' THEN
            (SELECT string_agg(md5((n * i)::text), '') FROM generate_series(1, 400) AS i)
        WHEN c.type ~ '\[\]$' THEN '{1,2}'
        WHEN c.type ~ 'int' THEN (100 * c.attnum + n)::text
        WHEN c.type ~ 'numeric|double|real|money' THEN (123.45 + n)::text
        WHEN c.type = 'boolean' THEN (n % 2 = 0)::text
        WHEN c.type = 'date' THEN (date '2024-07-01' + n)::text
        WHEN c.type ~ '^time' THEN (timestamp '2024-06-15 12:30:45.123456' + n * interval '1 hour')::text
        WHEN c.type ~ 'json' THEN jsonb_build_object('n', n)::text
        ELSE coalesce((SELECT min(enumlabel::text) FROM pg_enum WHERE enumtypid = c.atttypid), 'v' || n)
    END
$$;

CREATE PROCEDURE workload.write(verb text, n integer) LANGUAGE plpgsql AS $$
DECLARE
    t record;
BEGIN
    SET LOCAL session_replication_role = replica;  -- Leaves foreign keys unchecked.
    FOR t IN SELECT name, (base + n)::integer AS n FROM workload.tables LOOP
        EXECUTE (
            SELECT CASE verb
                WHEN 'insert' THEN format('INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES (%s)',
                    t.name, string_agg(name, ','), string_agg(quote_nullable(value), ','))
                WHEN 'update' THEN format('UPDATE %s SET %s WHERE %s',
                    t.name, (array_agg(change ORDER BY name <> 'quantity', is_key, attnum))[1], min(own))
                ELSE format('DELETE FROM %s WHERE %s', t.name, min(own))
            END
            FROM workload.columns AS c, workload.value(c, t.n) AS value, quote_ident(attname) AS name,
                format('%s = %L', name, workload.value(c, t.n + 5)) AS change,
                LATERAL (SELECT CASE attnum WHEN 1 THEN format('%s = %L', name, value) END) AS _ (own)
            WHERE attrelid = t.name
        );
    END LOOP;
END
$$;

CALL workload.write('insert', 1);
CALL workload.write('insert', 2);

-- The connector starts here.
CALL workload.write('insert', 3);
CALL workload.write('insert', 4);
CALL workload.write('update', 2);
CALL workload.write('delete', 3);
