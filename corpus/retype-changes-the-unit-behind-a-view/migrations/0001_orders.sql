CREATE TABLE orders (
    id bigint PRIMARY KEY,
    due_on date NOT NULL
);
