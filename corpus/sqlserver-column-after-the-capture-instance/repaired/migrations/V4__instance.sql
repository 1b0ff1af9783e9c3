EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'Orders', @role_name = NULL,
    @capture_instance = N'dbo_Orders_v2'
