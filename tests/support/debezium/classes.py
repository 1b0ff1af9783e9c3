"""Asks Debezium's own classes, with no database. Each function runs in a `java_process`."""


def _java(name):
    from jpype import JClass

    return JClass(name)


def configuration(options):
    return _java("io.debezium.config.Configuration").from_(_java("java.util.HashMap")(options))


def refused_options(config_class, options):
    """The options that the connector's validation objects to."""
    results = configuration(options).validate(_java(config_class).ALL_FIELDS)
    return sorted(str(name) for name in results if results[name].errorMessages())


def column(name, type_name, jdbc_type, length=None, scale=None):
    """A column as a JDBC driver would describe it."""
    editor = _java("io.debezium.relational.Column").editor()
    editor = editor.name(name).type(type_name).jdbcType(jdbc_type).optional(True)
    editor = editor if length is None else editor.length(length)
    return (editor if scale is None else editor.scale(_java("java.lang.Integer")(scale))).create()


def connect_type(converters, described):
    """Its kind, logical name and scale, or None if the column is left out."""
    schema = converters.schemaBuilder(described)
    if schema is None:
        return None
    scale = (schema.parameters() or {}).get("scale")
    return str(schema.type().name()).lower(), schema.name(), scale and int(scale)
