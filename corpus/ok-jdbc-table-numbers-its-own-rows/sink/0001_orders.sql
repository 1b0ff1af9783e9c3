CREATE TABLE orders (
    row_no bigint AUTO_INCREMENT PRIMARY KEY,
    id bigint NOT NULL UNIQUE,
    quantity integer NOT NULL
);
