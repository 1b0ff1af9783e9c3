{{ config(materialized="incremental", post_hook="analyze {{ this }}") }}
with changes as (select * from {{ ref("order_changes") }})
select id, total from changes
{% if is_incremental() %}
where id > (select max(id) from {{ this }})
{% endif %}
