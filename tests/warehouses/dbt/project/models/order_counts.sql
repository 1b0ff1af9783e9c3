{{ config(alias="counts") }}
select label, count(o.id) as orders
from {{ ref("shop", "order_changes") }} o
join {{ source("shop", "customers") }} on customers.id = o.customer_id
join {{ ref("countries") }} on country = code
group by label
