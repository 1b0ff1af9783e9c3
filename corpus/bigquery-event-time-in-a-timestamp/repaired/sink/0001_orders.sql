CREATE TABLE cdc.orders (
    id INT64,
    __deleted STRING,
    __ts_ms INT64
);
