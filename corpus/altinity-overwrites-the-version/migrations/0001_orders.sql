CREATE TABLE orders (
    id bigint PRIMARY KEY,
    revision bigint NOT NULL
);
