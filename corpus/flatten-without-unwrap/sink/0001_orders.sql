CREATE TABLE kafka_orders (
    id Int64,
    customer_id Int64,
    quantity Int32,
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
