CREATE TABLE kafka_orders (id Int64, customer_id Int64, __deleted String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE orders (id Int64, customer_id Int64, is_deleted UInt8, loaded_at DateTime)
ENGINE = ReplacingMergeTree PARTITION BY toYear(loaded_at) ORDER BY customer_id;

CREATE MATERIALIZED VIEW orders_mv TO orders AS
SELECT id, customer_id, __deleted = 'true' AS is_deleted, now() AS loaded_at FROM kafka_orders;
