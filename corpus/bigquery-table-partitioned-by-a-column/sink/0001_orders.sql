CREATE TABLE cdc.orders (
    id INT64,
    placed_at TIMESTAMP
) PARTITION BY DATE(placed_at);
