CREATE TABLE kafka_orders (
    before Tuple(id Int64, quantity Int32),
    after Tuple(id Int64, quantity Int32),
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE stock_moves (
    id Int64,
    moved Int32
) ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW stock_moves_mv TO stock_moves AS
SELECT after.id AS id, after.quantity - before.quantity AS moved
FROM kafka_orders
WHERE op = 'u';
