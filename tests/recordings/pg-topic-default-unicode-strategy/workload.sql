INSERT INTO line_items VALUES (2, 'a');
INSERT INTO "a-b ü" VALUES (2, 'a');
