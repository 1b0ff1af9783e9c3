--liquibase formatted sql

--changeset shop:1
CREATE TABLE orders (
    id bigint PRIMARY KEY,
    customer_id bigint NOT NULL,
    quantity integer NOT NULL
);

--changeset shop:2 dbms:mysql
ALTER TABLE orders ADD COLUMN legacy_code varchar(8); -- cdclint:ignore source-column-not-captured: MySQL only
