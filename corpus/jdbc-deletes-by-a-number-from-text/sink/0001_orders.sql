CREATE TABLE orders (
    id text PRIMARY KEY,
    placed_at timestamp NOT NULL
);
