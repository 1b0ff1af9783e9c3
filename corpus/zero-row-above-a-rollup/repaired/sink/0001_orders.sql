CREATE TABLE kafka_orders (message String)
ENGINE = Kafka('kafka:9092', 'shop.public.orders', 'warehouse', 'JSONAsString');

CREATE TABLE order_log (id Int64, quantity Int32) ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW order_log_mv TO order_log AS
SELECT JSONExtractInt(message, 'after', 'id') AS id,
       JSONExtractInt(message, 'after', 'quantity') AS quantity
FROM kafka_orders
WHERE JSONExtractString(message, 'op') != 'd';

CREATE TABLE changes (quantity Int32, n AggregateFunction(count))
ENGINE = AggregatingMergeTree ORDER BY quantity;

CREATE MATERIALIZED VIEW changes_mv TO changes AS
SELECT quantity, countState() AS n FROM order_log GROUP BY quantity;
