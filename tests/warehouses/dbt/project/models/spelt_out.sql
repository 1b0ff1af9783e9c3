select country from cdc.customers
