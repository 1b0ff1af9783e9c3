CREATE TABLE raw.cdc.order_changes (record_metadata VARIANT, record_content VARIANT);

CREATE VIEW raw.cdc.orders AS
SELECT
    COALESCE(record_content:after:id, record_content:before:id)::NUMBER AS id,
    record_content:after:quantity::NUMBER AS quantity
FROM raw.cdc.order_changes
QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY record_content:source:lsn DESC) = 1
    AND record_content:op <> 'd';
