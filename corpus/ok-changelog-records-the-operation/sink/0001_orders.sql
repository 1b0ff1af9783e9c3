CREATE TABLE kafka_orders (
    id Int64,
    customer_id Int64,
    quantity Int32,
    __op String,
    __source_lsn Int64
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE order_changes (
    id Int64,
    customer_id Int64,
    quantity Int32,
    __op String,
    __source_lsn Int64
) ENGINE = ReplacingMergeTree ORDER BY (id, __source_lsn);

CREATE MATERIALIZED VIEW order_changes_mv TO order_changes AS SELECT * FROM kafka_orders;
