CREATE TABLE cdc.orders (
    id INT64,
    quantity INT64,
    kafka_key STRUCT<id INT64>
);
