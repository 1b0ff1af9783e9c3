CREATE TABLE cdc.orders (id INT64, customer_id INT64, quantity INT64, __deleted STRING);
