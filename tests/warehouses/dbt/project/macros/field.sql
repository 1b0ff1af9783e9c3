{% macro field(name) %}record_content ->> '$.after.{{ name }}'{% endmacro %}
