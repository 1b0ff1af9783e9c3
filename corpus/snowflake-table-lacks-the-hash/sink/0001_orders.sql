CREATE TABLE raw.cdc.shop_public_orders (
    record_metadata VARIANT,
    id NUMBER,
    quantity NUMBER,
    __deleted VARCHAR
);
