-- Each case's table takes the keys that it has columns for.
CREATE FUNCTION sample(n integer) RETURNS orders LANGUAGE sql AS $$
    SELECT jsonb_populate_record(NULL::orders, jsonb_build_object(
        'id', n,
        'customer_id', 100 + n,
        'quantity', 10 * n,
        'discount', n + 4,
        'priority', nullif(n % 2, 0),
        'revision', 1,
        'status', 'paid',
        'total', 123.45 + n,
        'due_on', date '2024-07-01' + n,
        'placed_at', timestamp '2024-06-15 12:30:45.123456' + n * interval '1 hour',
        'note', (SELECT string_agg(md5((n * i)::text), '') FROM generate_series(1, 400) AS i)
    ))
$$;
INSERT INTO orders SELECT (sample(n)).* FROM generate_series(1, 2) AS n;

-- The connector starts here.
INSERT INTO orders SELECT (sample(n)).* FROM generate_series(3, 4) AS n;
UPDATE orders SET quantity = 7 WHERE id = 2;
DELETE FROM orders WHERE id = 3;
