CREATE TABLE raw.cdc.orders (
    record_metadata VARIANT,
    record_content VARIANT
);
