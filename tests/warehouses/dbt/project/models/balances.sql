select balance from {{ source('billing', 'customers') }}
