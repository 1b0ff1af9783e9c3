{% snapshot customer_history %}
{{ config(unique_key="id", strategy="check", check_cols="all") }}
select * from {{ source("shop", "customers") }}
{% endsnapshot %}
