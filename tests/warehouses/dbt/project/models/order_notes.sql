select
    {% for name in ["note", "coupon"] %}
    {{ field(name) }} as {{ name }},
    {% endfor %}
    record_content ->> '$.after.status' as status,
    {{ field("channel") }} as channel
from {{ source("shop", "orders") }}
