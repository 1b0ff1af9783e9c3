CREATE TABLE cdc.orders (
    before STRUCT<id INT64, quantity INT64>,
    after STRUCT<id INT64, quantity INT64>,
    op STRING
);
