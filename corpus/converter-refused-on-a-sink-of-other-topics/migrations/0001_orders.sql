CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity integer NOT NULL
);

CREATE TABLE customers (
    id bigint PRIMARY KEY,
    age integer
);
