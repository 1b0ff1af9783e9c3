CREATE TABLE kafka_orders (
    id Int64,
    customer_id Int64,
    quantity Int32,
    batch UInt32 -- cdclint:ignore sink-column-unknown
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
