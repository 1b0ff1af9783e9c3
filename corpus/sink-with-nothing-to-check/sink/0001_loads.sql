CREATE TABLE loads (at DateTime) ENGINE = MergeTree ORDER BY at;
