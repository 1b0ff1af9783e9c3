CREATE TABLE kafka_orders (
    `after.id` Int64,
    `after.customer_id` Int64,
    `after.quantity` Int32,
    op String
) ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
