CREATE TABLE orders (id int PRIMARY KEY, total numeric(8,2), weight numeric, spot point, tags text[], placed timestamp, day date, note text DEFAULT 'x');
CREATE TABLE users (id int PRIMARY KEY, email text);

INSERT INTO orders VALUES (1, 1, 1, '(1,1)', '{a}', '2024-01-01', '2024-01-01', 'a');
INSERT INTO users VALUES (1, 'a');
