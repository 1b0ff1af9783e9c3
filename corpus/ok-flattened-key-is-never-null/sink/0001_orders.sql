CREATE TABLE kafka_orders (`after.id` Int64)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
