CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity integer NOT NULL,
    placed_at timestamp NOT NULL
);
