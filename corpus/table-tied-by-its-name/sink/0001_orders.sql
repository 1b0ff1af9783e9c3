CREATE TABLE raw.orders (
    id NUMBER,
    customer_id NUMBER,
    quantity NUMBER,
    _loaded_at TIMESTAMP_TZ
);
