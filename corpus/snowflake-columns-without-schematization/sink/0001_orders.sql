CREATE TABLE raw.cdc.orders (
    record_metadata VARIANT,
    id NUMBER,
    quantity NUMBER,
    __deleted VARCHAR
);
