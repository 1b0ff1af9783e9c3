CREATE TABLE kafka_orders (id Int64, quantity Int32)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
