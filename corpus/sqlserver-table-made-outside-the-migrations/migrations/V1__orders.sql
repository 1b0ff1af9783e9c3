CREATE TABLE [dbo].[Orders] (
    [Id] INT IDENTITY(1, 1) PRIMARY KEY,
    [Units] INT NOT NULL
)
GO
