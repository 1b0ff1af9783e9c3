CREATE TABLE orders (
    id bigint PRIMARY KEY,
    prices text[]
);
