CREATE TABLE kafka_orders (
    before Tuple(id Int64),
    after Tuple(id Int64, quantity Int32),
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT
    if(op = 'd', before.id, after.id) AS id,
    after.quantity AS quantity,
    op = 'd' AS is_deleted
FROM kafka_orders;
