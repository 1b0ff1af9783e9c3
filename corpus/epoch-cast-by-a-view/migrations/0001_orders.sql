CREATE TABLE orders (
    id bigint PRIMARY KEY,
    quantity integer NOT NULL,
    due_on date NOT NULL
);
