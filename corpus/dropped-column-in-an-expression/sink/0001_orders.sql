CREATE TABLE kafka_orders (
    id Int64,
    customer_id Int64,
    quantity Int32,
    __deleted String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (
    id Int64,
    is_guest UInt8,
    quantity Int32,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT id, customer_id = 0 AS is_guest, quantity, __deleted = 'true' AS is_deleted
FROM kafka_orders;
