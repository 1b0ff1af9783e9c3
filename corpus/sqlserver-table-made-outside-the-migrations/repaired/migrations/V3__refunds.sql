CREATE TABLE [dbo].[Refunds] ([Id] INT PRIMARY KEY)
GO
EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'Refunds', @role_name = NULL
