CREATE TABLE orders (
    id bigint PRIMARY KEY,
    placed_at timestamp(3) NOT NULL
);
