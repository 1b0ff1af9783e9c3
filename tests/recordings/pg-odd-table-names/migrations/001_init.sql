CREATE SCHEMA "s.x";
CREATE TABLE "a.b" (id int PRIMARY KEY, note text);
CREATE TABLE "we""ird" (id int PRIMARY KEY, note text);
CREATE TABLE "with space" (id int PRIMARY KEY, note text);
CREATE TABLE "ü" (id int PRIMARY KEY, note text);
CREATE TABLE "s.x".t (id int PRIMARY KEY, note text);
CREATE TABLE "%_" (id int PRIMARY KEY, note text);
CREATE TABLE "it's" (id int PRIMARY KEY, note text);

INSERT INTO "a.b" VALUES (1, 'a');
INSERT INTO "we""ird" VALUES (1, 'a');
INSERT INTO "with space" VALUES (1, 'a');
INSERT INTO "ü" VALUES (1, 'a');
INSERT INTO "s.x".t VALUES (1, 'a');
INSERT INTO "%_" VALUES (1, 'a');
INSERT INTO "it's" VALUES (1, 'a');
