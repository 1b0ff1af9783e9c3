CREATE TABLE kafka_orders (id Int64, quantity Int32, __deleted String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE kafka_refunds (id Int64)
ENGINE = Kafka('kafka:9092', 'shop.public.refunds', 'warehouse', 'JSONEachRow');
