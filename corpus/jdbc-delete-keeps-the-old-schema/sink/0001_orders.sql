CREATE TABLE orders (
    id bigint PRIMARY KEY,
    units integer
);
