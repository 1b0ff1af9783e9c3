CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity bigint NOT NULL
);
