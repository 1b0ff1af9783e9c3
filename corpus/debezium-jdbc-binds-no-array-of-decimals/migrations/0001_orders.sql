CREATE TABLE orders (
    id bigint PRIMARY KEY,
    prices numeric(6,2)[]
);
