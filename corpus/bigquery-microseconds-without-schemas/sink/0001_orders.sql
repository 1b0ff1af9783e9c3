CREATE TABLE cdc.orders (
    id INT64,
    placed_at TIMESTAMP,
    __deleted STRING
);
