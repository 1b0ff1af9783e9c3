CREATE TABLE kafka_orders (
    id Int64,
    quantity Int32,
    total Decimal(10, 2),
    __deleted String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow')
SETTINGS kafka_skip_broken_messages = 1000;

CREATE TABLE orders (
    id Int64,
    quantity Int32,
    total Decimal(10, 2),
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT
    id,
    quantity,
    total,
    __deleted = 'true' AS is_deleted
FROM kafka_orders;
