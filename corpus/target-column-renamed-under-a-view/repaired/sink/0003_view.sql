ALTER TABLE orders_mv MODIFY QUERY
SELECT id, quantity, discount, __deleted = 'true' AS is_deleted FROM kafka_orders;
