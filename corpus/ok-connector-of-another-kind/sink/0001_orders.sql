CREATE TABLE kafka_orders (id Int64, quantity Int32)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONEachRow');

CREATE TABLE kafka_reviews (id String)
ENGINE = Kafka('kafka:9092', 'docs.catalogue.reviews', 'warehouse', 'JSONEachRow');

CREATE TABLE kafka_drafts (id String)
ENGINE = Kafka('kafka:9092', 'docs.catalogue.orders', 'warehouse', 'JSONEachRow');
