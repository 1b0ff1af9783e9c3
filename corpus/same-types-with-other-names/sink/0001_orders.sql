CREATE TABLE kafka_orders (
    id Int64,
    customer_id UInt32,
    balance UInt32,
    shipped_on Int32,
    born_on Int32,
    __deleted String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (
    id Int64,
    customer_id UInt32,
    balance UInt32,
    shipped_on Date,
    born_on Date,
    is_deleted UInt8
) ENGINE = ReplacingMergeTree ORDER BY id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT id, customer_id, balance, shipped_on, born_on, __deleted = 'true' AS is_deleted
FROM kafka_orders;
