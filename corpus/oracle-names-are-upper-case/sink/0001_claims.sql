CREATE TABLE claims_queue (ID Int32, holder String, __deleted String)
ENGINE = Kafka('kafka:9092', 'cover.cover.claims', 'claims', 'JSONEachRow');

CREATE TABLE claims (ID Int32, holder String, __deleted String)
ENGINE = MergeTree ORDER BY ID;

CREATE MATERIALIZED VIEW claims_mv TO claims AS SELECT * FROM claims_queue;
