CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity int NOT NULL
);
