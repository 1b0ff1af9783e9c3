CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity smallint NOT NULL
);
