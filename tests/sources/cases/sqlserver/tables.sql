-- Statements need no semicolon, and names match in any letter case.
SET NOCOUNT ON
CREATE TYPE dbo.Code FROM varchar(8) NOT NULL
GO
CREATE SCHEMA Sales AUTHORIZATION dbo
go -- A separator may have a comment.
/* GO
GO
/* nested */ */
CREATE TABLE [sales].[Order]]s] (
    Id INT IDENTITY(1, 1) NOT FOR REPLICATION CONSTRAINT PK_Orders PRIMARY KEY NONCLUSTERED,
    [End] Code, "Select" sysname, Stamp rowversion, Body NVARCHAR(MAX) COLLATE Latin1_General_CI_AS,
    Parent int NULL REFERENCES Sales.[Order]]s] (Id) ON DELETE SET NULL ON UPDATE NO ACTION,
    Price DEC(9) NOT NULL CONSTRAINT DF_Price DEFAULT ((0)) CHECK (Price IS NOT NULL),
    Twice AS CASE WHEN Price IS NULL THEN 0 ELSE Price * 2 END PERSISTED,
    Small float(24), Large DOUBLE PRECISION, Letters national character varying(3),
    Serial bigint DEFAULT NEXT VALUE FOR dbo.Numbers NOT NULL,
    Since datetime2 GENERATED ALWAYS AS ROW START, Till datetime2(3) GENERATED ALWAYS AS ROW END,
    PERIOD FOR SYSTEM_TIME (Since, Till),
    INDEX UX_End UNIQUE ([End]) WHERE [End] IS NOT NULL,
) ON [PRIMARY] TEXTIMAGE_ON [PRIMARY]
GRANT SELECT, ALTER, CREATE TABLE TO app
CREATE TABLE Lines (OrderId int, Line int, Old text, Older int, CONSTRAINT PK_Lines UNIQUE (Line))
ALTER TABLE LINES ALTER COLUMN orderid bigint NOT NULL
ALTER TABLE lines WITH NOCHECK ADD PRIMARY KEY (OrderId), Note varchar, Flag bit NOT NULL DEFAULT 1 WITH VALUES
ALTER TABLE Lines DROP CONSTRAINT IF EXISTS PK_Lines, COLUMN Old, Older
ALTER TABLE Lines ALTER COLUMN Note DROP MASKED
ALTER TABLE Lines NOCHECK CONSTRAINT ALL
ALTER TABLE Lines ADD DEFAULT 'GO
GO' FOR Note
CREATE UNIQUE NONCLUSTERED INDEX UX_Line ON Lines (Line DESC) INCLUDE (Note)
CREATE UNIQUE INDEX UX_Gone ON Lines (Note)
DROP INDEX Lines.UX_Gone
CREATE FULLTEXT INDEX ON Lines (Note) KEY INDEX UX_Line
SELECT TOP 0 Number = OrderId, Flag INTO Copy FROM Lines WITH (NOLOCK)
SELECT * INTO #scratch FROM Lines
ALTER TABLE #scratch ADD Extra int
GO 2
sp_rename 'dbo.Copy', 'Archive'
GO
EXEC sp_rename N'[Archive].[Flag]', N'[Kept]', 'COLUMN'
EXECUTE sys.sp_rename @newname = UX_Renamed, @objname = 'Lines.UX_Line', @objtype = 'INDEX'
ALTER SCHEMA sales TRANSFER OBJECT::archive
CREATE TABLE Keyless (Id int PRIMARY KEY) CREATE TABLE Gone (Id int)
ALTER TABLE Keyless DROP CONSTRAINT PK__Keyless__3214EC07A1B2C3D4
DROP TABLE IF EXISTS shop..Gone, Never
DROP SECURITY POLICY IF EXISTS dbo.Filter
