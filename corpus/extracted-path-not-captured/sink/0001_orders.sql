CREATE TABLE kafka_orders (
    raw String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    discount Int32,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT
    JSONExtractInt(raw, 'id') AS id,
    JSONExtractInt(raw, 'quantity') AS quantity,
    JSONExtractInt(raw, 'discount') AS discount,
    JSONExtractString(raw, '__deleted') = 'true' AS is_deleted
FROM kafka_orders;
