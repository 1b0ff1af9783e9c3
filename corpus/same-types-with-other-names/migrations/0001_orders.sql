CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id integer NOT NULL,
    balance integer NOT NULL,
    shipped_on date NOT NULL,
    born_on date NOT NULL
);
