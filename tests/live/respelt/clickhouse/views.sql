CREATE TABLE IF NOT EXISTS raw (message String) ENGINE = Kafka
SETTINGS kafka_broker_list = 'kafka:9092', kafka_topic_list = 'shop.public.orders',
    kafka_group_name = 'raw', kafka_format = 'JSONAsString', kafka_skip_broken_messages = 0,
    input_format_null_as_default = true;

CREATE TABLE `wide table` (
    id BIGINT, a INT NULL, b TEXT, c VARCHAR(20), d Boolean DEFAULT false, e DOUBLE, f FLOAT,
    g Decimal64(2), h DECIMAL(10), i DateTime64, j DateTime64(6, 'UTC'), k TIMESTAMP,
    l Enum('x' = 1, 'y' = 2), m Enum8('x', 'y'), n LowCardinality(Nullable(String)),
    o Array(Nullable(INT)), p Tuple(a Int8, b TEXT), q Map(String, BIGINT),
    r Nested(x Int8, y String), s FixedString(3) CODEC(ZSTD), t TINYINT UNSIGNED,
    u Int64 MATERIALIZED id * 2, v ALIAS toString(id), w DEFAULT 1, x Int8 EPHEMERAL,
    y SimpleAggregateFunction(max, Int32), z Decimal, ab NUMERIC(9, 2), ac BINARY(4), ad date,
    ae Int32 NOT NULL, af DateTime('UTC'), ag UUID, ah JSON,
    version UInt64, gone UInt8,
    INDEX by_a a TYPE minmax GRANULARITY 1
) ENGINE = ReplacingMergeTree(version, gone) PARTITION BY id % 4 PRIMARY KEY id ORDER BY (id, c);

CREATE MATERIALIZED VIEW wide_mv TO `wide table` AS
WITH JSONExtractRaw(message, 'after') AS row, 100 AS cents
SELECT
    JSONExtract(message, 'id', 'Int64') id,
    JSONExtractInt(message, 'quantity')::Nullable(INT) AS a,
    CASE WHEN JSONHas(message, 'note') THEN 'x' ELSE 'y' END AS b,
    CASE JSONExtractString(message, '__op') WHEN 'd' THEN 'gone' ELSE 'kept' END AS c,
    JSONExtractInt(message, 'note') BETWEEN 1 AND 2 AS d,
    JSONExtractInt(message, 'quantity') / cents AS e,
    CAST(JSONExtractInt(message, 'quantity') AS FLOAT) AS f,
    toDateTime(JSONExtractInt(message, 'note')) + INTERVAL 1 DAY AS k,
    JSONExtractString(message, 'note') = '' ? NULL : 'n' AS n,
    [JSONExtractInt(message, 'id')] AS o,
    substring(JSONExtractString(message, 'note') FROM 1 FOR 3) AS s,
    EXTRACT(DAY FROM toDate(JSONExtractInt(message, 'note'))) AS t,
    IFNULL(JSONExtractInt(message, 'id'), 0) AS ae,
    DATE(JSONExtractInt(message, 'id')) AS ad,
    _offset AS version,
    JSONExtractString(message, '__op') IN ('d') AS gone
FROM raw AS r
WHERE message != '' AND NOT (JSONExtractInt(message, 'id') IS NULL) AND message NOT LIKE '%x%';

CREATE MATERIALIZED VIEW own_rows ENGINE = MergeTree ORDER BY id AS
SELECT id, SUM(quantity) AS units, COUNT(*) AS changes, COUNT(DISTINCT quantity) AS kinds
FROM kafka_orders GROUP BY id;

CREATE TABLE copied AS orders;
CREATE MATERIALIZED VIEW copied_mv TO copied AS SELECT * FROM orders;
CREATE TABLE selected ENGINE = Memory AS SELECT id, units FROM orders;
CREATE MATERIALIZED VIEW selected_mv TO selected AS
SELECT o.id AS id, TRIM(BOTH ' ' FROM toString(o.units) || '')::Int64 AS units
FROM orders o LEFT JOIN copied c USING id;

CREATE VIEW latest AS
SELECT id, argMax(a, version) AS a, p.a AS part, o[1] AS first FROM `wide table` FINAL
GROUP BY id, part, first HAVING max(gone) = 0;
