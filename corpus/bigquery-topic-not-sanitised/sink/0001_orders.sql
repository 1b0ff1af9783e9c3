CREATE TABLE cdc.shop_public_orders (
    id INT64,
    quantity INT64,
    __deleted STRING
);
