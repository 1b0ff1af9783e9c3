IF COL_LENGTH('dbo.Orders', 'Coupon') IS NULL
    ALTER TABLE dbo.Orders ADD Coupon NVARCHAR(20)
