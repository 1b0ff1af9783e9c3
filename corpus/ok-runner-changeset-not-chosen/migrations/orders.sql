--liquibase formatted sql

--changeset shop:1
CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id bigint NOT NULL,
    quantity integer NOT NULL
);
--ignoreLines:1
ALTER TABLE orders DROP COLUMN quantity;

--changeset shop:2 context:test
ALTER TABLE orders DROP COLUMN quantity;
