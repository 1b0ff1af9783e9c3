CREATE TABLE claims_queue (id Int64, holder String, amount Decimal(10, 2), updated_at Int64)
ENGINE = Kafka('kafka:9092', 'cover-claims', 'claims', 'JSONEachRow');

CREATE TABLE claims (id Int64, holder String, amount Decimal(10, 2), updated_at Int64)
ENGINE = MergeTree ORDER BY id;

CREATE MATERIALIZED VIEW claims_mv TO claims AS SELECT * FROM claims_queue;
