CREATE TABLE kafka_orders (
    __table String,
    id Int64,
    customer_id Int64,
    quantity Int32,
    __deleted String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders,shop.public.web_orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (
    __table String,
    id Int64,
    customer_id Int64,
    quantity Int32,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY (__table, id);

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT __table, id, customer_id, quantity, __deleted = 'true' AS is_deleted
FROM kafka_orders;
