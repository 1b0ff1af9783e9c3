CREATE TABLE items (id int NOT NULL, name nvarchar(40), timestamp);
GO
CREATE SCHEMA tools;
GO
CREATE VIEW draft AS SELECT id, name FROM items;
GO
CREATE PROCEDURE add_note AS ALTER TABLE dbo.items ADD note varchar(9);
GO
EXEC sp_rename 'draft', 'named_items';
ALTER SCHEMA tools TRANSFER dbo.named_items;
ALTER SCHEMA tools TRANSFER dbo.add_note;
GO
SELECT * INTO names FROM tools.named_items;
EXEC tools.add_note;
