CREATE TABLE orders (
    id bigint PRIMARY KEY,
    due_on date NOT NULL,
    placed_at timestamp(3) NOT NULL
);
