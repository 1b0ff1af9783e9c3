INSERT INTO "a.b" VALUES (2, 'a');
INSERT INTO "we""ird" VALUES (2, 'a');
INSERT INTO "with space" VALUES (2, 'a');
INSERT INTO "ü" VALUES (2, 'a');
INSERT INTO "s.x".t VALUES (2, 'a');
INSERT INTO "%_" VALUES (2, 'a');
INSERT INTO "it's" VALUES (2, 'a');
