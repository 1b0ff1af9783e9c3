CREATE TABLE kafka_orders (
    id Int64,
    customer_id Int64,
    -- cdclint:ignore sink-column-unknown: not migrated yet
    quantity Int32
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
