CREATE TABLE orders_queue (before Tuple(Notes Nullable(String)), after Tuple(Notes Nullable(String)), op String)
ENGINE = Kafka('kafka:9092', 'erp.Shop.dbo.Orders', 'orders', 'JSONEachRow');
