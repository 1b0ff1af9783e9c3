CREATE TABLE orders (
    id bigint,
    line_no integer,
    quantity integer NOT NULL,
    PRIMARY KEY (id, line_no)
);
