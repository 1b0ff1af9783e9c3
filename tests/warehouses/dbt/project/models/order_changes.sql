{{
    config(
        materialized="ephemeral",
        meta={"owner": {"team": "data"}},
    )
}}

{# One row for each change. #}
select
    (record_content ->> '$.after.id')::bigint as id,
    record_content ->> '$.after.customer_id' as customer_id,
    record_content -> 'after' ->> 'total' as total
from {{ source("shop", "orders") }}
