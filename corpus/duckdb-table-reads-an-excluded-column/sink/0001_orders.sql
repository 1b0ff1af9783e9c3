CREATE TABLE raw.orders (id BIGINT, "quantity" INTEGER);

CREATE VIEW totals AS SELECT sum(quantity) AS units FROM raw.orders;
