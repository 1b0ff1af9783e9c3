CREATE TABLE items ("item-id" int PRIMARY KEY, "2nd" text, "unit price" numeric(8,2), "drop me" text, "pr€is" int, "a.b" int, "😀" int, "_ok" int);

INSERT INTO items VALUES (1, 'a', 1, 'b', 1, 1, 1, 1);
