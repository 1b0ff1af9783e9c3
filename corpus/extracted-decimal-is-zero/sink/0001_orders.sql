CREATE TABLE kafka_orders (
    raw String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    total Decimal(10, 2),
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT
    JSONExtractInt(raw, 'id') AS id,
    JSONExtractInt(raw, 'quantity') AS quantity,
    JSONExtractFloat(raw, 'total') AS total,
    JSONExtractString(raw, '__deleted') = 'true' AS is_deleted
FROM kafka_orders;
