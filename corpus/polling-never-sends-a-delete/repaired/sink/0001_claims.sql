CREATE TABLE claims_queue (id Int64, holder String, is_deleted UInt8, updated_at Int64)
ENGINE = Kafka('kafka:9092', 'cover-claims', 'claims', 'JSONEachRow');

CREATE TABLE claims (id Int64, holder String, is_deleted UInt8, updated_at Int64)
ENGINE = ReplacingMergeTree(updated_at, is_deleted) ORDER BY id;

CREATE MATERIALIZED VIEW claims_mv TO claims AS SELECT * FROM claims_queue;
