CREATE TABLE raw.cdc.orders (
    record_metadata VARIANT,
    record_content VARIANT
);

CREATE TABLE analytics.mart.orders (
    id NUMBER,
    quantity NUMBER
);
