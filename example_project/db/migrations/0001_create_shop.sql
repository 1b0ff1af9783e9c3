CREATE TABLE customers (
    id      bigint PRIMARY KEY,
    email   varchar(254) NOT NULL,
    country char(2) NOT NULL
);

CREATE TABLE products (
    id    bigint PRIMARY KEY,
    name  varchar(100) NOT NULL,
    stock integer NOT NULL
);

CREATE TABLE orders (
    id          bigint PRIMARY KEY,
    customer_id bigint NOT NULL REFERENCES customers,
    total_cents integer NOT NULL,
    placed_at   timestamptz NOT NULL
);
