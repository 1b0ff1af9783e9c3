CREATE TABLE orders (id bigint PRIMARY KEY, customer_id int, total numeric(9, 2), at timestamptz);
CREATE TABLE customers (customer_id int, name text);
CREATE VIEW early AS SELECT * FROM customers;
ALTER TABLE customers ADD email text;
CREATE TABLE from_view AS SELECT * FROM early WITH NO DATA;
CREATE TABLE joined AS SELECT * FROM orders JOIN customers USING (customer_id);
CREATE TABLE summary (who) AS
    WITH o AS (SELECT * FROM orders)
    SELECT customer_id, count(*), max(at) latest, 1::smallint, max(id) = 1 AS first FROM o GROUP BY 1;
CREATE TABLE united AS SELECT id, NULL AS at FROM orders UNION ALL SELECT id, at FROM orders;
SELECT o.*, c.name INTO UNLOGGED copied FROM orders o, customers c;
CREATE TABLE whole AS TABLE customers;
