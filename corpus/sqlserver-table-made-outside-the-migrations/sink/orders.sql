CREATE TABLE orders_queue (Id Int32, Units Int32, __deleted String)
ENGINE = Kafka('kafka:9092', 'erp.Shop.dbo.Orders', 'orders', 'JSONEachRow');

CREATE TABLE refunds_queue (Id Int32, __deleted String)
ENGINE = Kafka('kafka:9092', 'erp.Shop.dbo.Refunds', 'refunds', 'JSONEachRow');
