"""Binds values through the real JDBC drivers, by the setters that Confluent's sink calls."""

from jpype import JClass, JException


def refusals(url, attempts):
    """For each column type, setter and value: whether the server refuses the insert."""
    with JClass("java.sql.DriverManager").getConnection(url) as connection:
        return [_is_refused(connection, *attempt) for attempt in attempts]


def _is_refused(connection, column, setter, value):
    with connection.createStatement() as statement:
        statement.execute("DROP TABLE IF EXISTS t")
        statement.execute(f"CREATE TABLE t (v {column})")
    if setter in ("Date", "Time", "Timestamp"):
        value = JClass(f"java.sql.{setter}").valueOf(value)
    elif setter == "BigDecimal":
        value = JClass("java.math.BigDecimal")(value)
    with connection.prepareStatement("INSERT INTO t VALUES (?)") as insert:
        getattr(insert, f"set{setter}")(1, value)
        try:
            insert.executeUpdate()
        except JException:
            return True
    return False
