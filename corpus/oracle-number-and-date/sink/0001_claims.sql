CREATE TABLE claims_queue (ID Int32, HOLDER String, SCORE Float64, FILED_ON Date, __deleted String)
ENGINE = Kafka('kafka:9092', 'cover.COVER.CLAIMS', 'claims', 'JSONEachRow');

CREATE TABLE claims (ID Int32, HOLDER String, SCORE Float64, FILED_ON Date, __deleted String)
ENGINE = MergeTree ORDER BY ID;

CREATE MATERIALIZED VIEW claims_mv TO claims AS SELECT * FROM claims_queue;
