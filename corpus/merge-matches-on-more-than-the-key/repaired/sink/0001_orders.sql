CREATE TABLE raw.cdc.order_changes (record_metadata VARIANT, record_content VARIANT);
CREATE TABLE raw.cdc.orders (id NUMBER, quantity NUMBER);

CREATE TASK raw.cdc.load_orders SCHEDULE = '5 MINUTE' AS
MERGE INTO raw.cdc.orders AS t
USING (
    SELECT
        coalesce(record_content:after:id, record_content:before:id)::number AS id,
        record_content:after:quantity::number AS quantity,
        record_content:op::string AS op
    FROM raw.cdc.order_changes
    QUALIFY ROW_NUMBER() OVER (PARTITION BY id ORDER BY record_content:source:lsn::number DESC) = 1
) AS s ON t.id = s.id
WHEN MATCHED AND s.op = 'd' THEN DELETE
WHEN MATCHED THEN UPDATE SET quantity = s.quantity
WHEN NOT MATCHED AND s.op <> 'd' THEN INSERT (id, quantity) VALUES (s.id, s.quantity);
