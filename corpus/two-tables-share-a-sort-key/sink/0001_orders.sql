CREATE TABLE kafka_orders (
    id Int64,
    customer_id Int64,
    quantity Int32,
    __deleted String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders,shop.public.web_orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (
    id Int64,
    customer_id Int64,
    quantity Int32,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT id, customer_id, quantity, __deleted = 'true' AS is_deleted
FROM kafka_orders;
