CREATE TABLE orders_queue (Id Int32, __deleted String)
ENGINE = Kafka('kafka:9092', 'erp.dbo.Orders', 'orders', 'JSONEachRow');
