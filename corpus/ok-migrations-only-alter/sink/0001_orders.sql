CREATE TABLE kafka_refunds (id Int64)
ENGINE = Kafka('kafka:9092', 'shop.public.refunds', 'warehouse', 'JSONEachRow');

CREATE TABLE kafka_orders (id Int64)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');
