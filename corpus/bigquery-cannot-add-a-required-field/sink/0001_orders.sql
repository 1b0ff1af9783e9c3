CREATE TABLE cdc.orders (
    id INT64
);
