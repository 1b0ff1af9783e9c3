CREATE TABLE kafka_orders (id Int64, quantity Int32)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE kafka_audit (id Int64)
ENGINE = Kafka('kafka:9092', 'store.public.orders', 'warehouse', 'JSONEachRow');
