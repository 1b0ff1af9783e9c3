CREATE TABLE kafka_orders (id Int64, customer_id Int64)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
