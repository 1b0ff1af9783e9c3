CREATE TABLE line_items (id int PRIMARY KEY, note text);
CREATE TABLE "a-b ü" (id int PRIMARY KEY, note text);

INSERT INTO line_items VALUES (1, 'a');
INSERT INTO "a-b ü" VALUES (1, 'a');
