CREATE TABLE kafka_orders (
    before Tuple(id Int64, quantity Int32),
    after Tuple(id Int64, quantity Int32),
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    gone UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT
    if(op = 'd', before.id, after.id) AS id,
    if(op = 'd', before.quantity, after.quantity) AS quantity,
    op = 'd' AS gone
FROM kafka_orders;
