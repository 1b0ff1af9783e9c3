-- Each value becomes the name of a column, so the catalog shows what the server made of it.
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TABLE sample (id int PRIMARY KEY, moods mood[], name varchar(7) DEFAULT 'x') PARTITION BY LIST (id);
CREATE TABLE sample_1 PARTITION OF sample FOR VALUES IN (1);
CREATE TABLE results ();
CREATE FUNCTION show(label text, VARIADIC items text[]) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE results ADD %I int', label || ': ' || array_to_string(items, ' '));
END $$;

SELECT show('numbers', (1 + 2 * 3)::text, (7 / 2 - 1)::text, (7 % 4)::text, (-'2'::int)::text);
SELECT show('logic', (NULL OR true)::text, coalesce((NULL AND true)::text, 'null'), (2 BETWEEN 1 AND 3)::text,
            (NULL IS NOT TRUE)::text, (1 IS DISTINCT FROM NULL)::text, (3 > ALL (ARRAY[1, 2]))::text,
            ((1, 'a') IN ((1, 'b'), (1, 'a')))::text, ('A_b' ILIKE 'a\_%')::text, ('b' = ANY ('{a,b}'))::text);
SELECT show('text', upper('a'), replace('a-b', '-', '_'), left('abc', -1), right('abc', 2), substr('abcd', 2, 2),
            split_part('a.b', '.', 2), trim(' a '), length('abc')::text, nullif('a', 'a'), concat_ws('-', 'a', NULL, 'b'),
            format('%L %% %s', 'it''s', NULL), CAST(5 AS text) COLLATE "C");
SELECT show('arrays', (ARRAY['a', 'b'] || 'c'::text)[3], array_length(string_to_array('a,b', ','), 1)::text,
            cardinality(array_append(ARRAY[1], 2))::text, (ARRAY(SELECT generate_series(2, 6, 2)))[2]::text);
SELECT show('choice', CASE 2 WHEN 1 THEN 'a' WHEN 2 THEN CASE WHEN false THEN 'b' ELSE 'c' END END);
SELECT show('aggregates', max(n)::text, min(n)::text, sum(n)::text, count(DISTINCT n % 2)::text,
            bool_or(n > 2)::text, bool_and(n > 2)::text, string_agg(n::text, '+'), (array_agg(n))[1]::text)
FROM generate_series(1, 3) n;
WITH names (name) AS (SELECT 'a' UNION SELECT 'a' UNION SELECT 'id')
SELECT show('join ' || name, coalesce(c.data_type, 'missing')) FROM (SELECT * FROM names WHERE name = 'a') n
LEFT JOIN information_schema.columns c ON c.table_name = 'sample' AND c.column_name = n.name;
SELECT show('columns', string_agg(data_type || '/' || udt_name, ' '))
FROM information_schema.columns WHERE table_name = 'sample';
SELECT show('keys', table_name, count(*)::text) FROM information_schema.key_column_usage
WHERE table_schema = 'public' GROUP BY table_name HAVING table_name <> 'sample';
SELECT show('catalog', (SELECT enumlabel FROM pg_enum WHERE enumtypid = 'mood'::regtype LIMIT 1),
            (SELECT inhparent::regclass::text FROM pg_inherits WHERE inhrelid = 'sample_1'::regclass),
            (SELECT indexname FROM pg_indexes WHERE tablename = 'sample_1'), to_regclass('sample_pkey')::text,
            (to_regtype('absent') IS NULL AND to_regnamespace('public') IS NOT NULL)::text,
            pg_table_is_visible('sample'::regclass)::text);

DO $$
DECLARE
    n int;
    pair text[];
    names CURSOR FOR SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'sample\_%';
BEGIN
    EXECUTE 'SELECT count(*) FROM information_schema.columns WHERE table_name = $1' INTO n USING 'sample';
    FOR i IN REVERSE n..1 BY 2 LOOP PERFORM show('countdown', i::text); END LOOP;
    FOREACH pair SLICE 1 IN ARRAY ARRAY[['a', 'b'], ['c', 'd']] LOOP PERFORM show('pair', VARIADIC pair); END LOOP;
    FOR r IN names LOOP PERFORM show('cursor', r.table_name); END LOOP;
    BEGIN
        RAISE EXCEPTION 'stop';
        PERFORM show('never', '');
    EXCEPTION WHEN OTHERS THEN PERFORM show('caught', 'yes');
    END;
END $$;
