:setvar Owner "dbo"
CREATE TABLE [$(Owner)].Claims (Id int NOT NULL PRIMARY KEY, State int DEFAULT 0, Name nvarchar(20))
GO
CREATE OR ALTER PROCEDURE dbo.AddColumn @table AS sysname, @column sysname, @type varchar(20) = 'int' AS
BEGIN
    IF COL_LENGTH(@table, @column) IS NOT NULL RETURN
    DECLARE @sql nvarchar(max) = N'ALTER TABLE ' + @table + ' ADD ' + QUOTENAME(@column) + ' ' + @type
    EXEC sp_executesql @sql
END
GO
CREATE PROC NeverCalled AS CREATE TABLE Unseen (Id int)
GO
IF OBJECT_ID(N'dbo.claims', N'U') IS NULL DROP TABLE Claims ELSE EXEC AddColumn 'Claims', 'Found'
IF OBJECT_ID('Claims', 'V') IS NOT NULL OR OBJECT_ID('tempdb..#none') > 0 DROP TABLE Claims
IF OBJECT_ID('NeverCalled', 'P') IS NOT NULL EXEC AddColumn @column = Called, @table = Claims, @type = 'bit'
IF NOT EXISTS (SELECT * FROM sysobjects WHERE id = OBJECT_ID('Claims') AND OBJECTPROPERTY(id, 'IsUserTable') = 1)
    INSERT INTO Claims (Id) SELECT 1 UNION ALL SELECT 2;
ELSE IF COL_LENGTH('Claims', 'Name') = 40
BEGIN TRY
    BEGIN TRANSACTION
    UPDATE Claims SET State = CASE WHEN Id = 1 THEN 1 ELSE 0 END
    ALTER TABLE Claims ALTER COLUMN Name nvarchar(max) NOT NULL
    COMMIT
END TRY
BEGIN CATCH
    DROP TABLE Claims; THROW
END CATCH
IF EXISTS (SELECT 1 FROM sys.columns c JOIN sys.types t ON t.user_type_id = c.user_type_id
           WHERE c.[object_id] = OBJECT_ID('Claims') AND c.name = 'Found' AND t.name = 'int')
    ALTER TABLE Claims ALTER COLUMN Found bigint
IF NOT EXISTS (SELECT * FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = 'Claims' AND CHARACTER_MAXIMUM_LENGTH = -1)
    DROP TABLE Claims
IF @@ERROR <> 0 DROP TABLE Claims
IF SCHEMA_ID('audit') IS NULL EXEC ('CREATE SCHEMA Audit')
IF NOT EXISTS (SELECT * FROM [__EFMigrationsHistory] WHERE MigrationId = N'1') CREATE TABLE audit.Log (Id int)
GO
-- The server names these constraints, so scripts look them up.
DECLARE @sql nvarchar(max) = '', @key sysname
SELECT @sql += 'ALTER TABLE Claims DROP CONSTRAINT ' + d.name + ';' FROM sys.default_constraints d
    JOIN sys.columns c ON c.column_id = d.parent_column_id AND c.object_id = d.parent_object_id
    WHERE d.parent_object_id = OBJECT_ID('Claims') AND c.name = 'State'
SELECT TOP 1 @key = name FROM sys.key_constraints WHERE type = 'PK' AND OBJECT_NAME(parent_object_id) = 'Claims'
EXEC (@sql + 'ALTER TABLE Claims DROP CONSTRAINT [' + @key + ']')
GO
DECLARE @queue TABLE (Name sysname)
DECLARE @next sysname
INSERT INTO @queue VALUES ('First'), ('Second')
DECLARE names CURSOR LOCAL FOR SELECT Name FROM @queue EXCEPT SELECT 'First'
OPEN names FETCH NEXT FROM names INTO @next
WHILE @@FETCH_STATUS = 0 BEGIN
    EXEC AddColumn 'Audit.Log', @next
    FETCH NEXT FROM names INTO @next
END
WHILE EXISTS (SELECT * FROM @queue) BEGIN
    SET @next = (SELECT TOP 1 Name FROM @queue)
    EXEC AddColumn 'Claims', @next
    DELETE FROM @queue WHERE Name = @next
END
GO
CREATE TABLE Doubtful (Id int)
IF EXISTS (SELECT * FROM Claims) ALTER TABLE Doubtful ADD Perhaps int
EXEC dbo.Elsewhere
:r .\other.sql
