"""The phrases of a fix that hold for Debezium alone.

Fixes are built from these names, by which each other `CaptureKind` gives its own advice.
"""

DECIMAL_MODE = "decimal.handling.mode"
FLAG_DELETES = "set delete.tombstone.handling.mode=rewrite on the unwrap"
ADD_FIELDS = "the unwrap's add.fields"
CHOOSE_A_KEY = "give the table a primary key, or list it in message.key.columns"
OP_IS_DELETE = "op is 'd'"
OR_DELETED_FLAG = ", or the unwrap's __deleted,"
ON_BOTH_CONVERTERS = "where the source's and the sink's converters are named, or use Avro"
OR_SCHEMAS_AT_SOURCE = ", or true on the source connector"
HEARTBEAT = "heartbeat.interval.ms and a heartbeat.action.query"
SLOT_NAME = "slot.name"
OR_THE_PLUGIN = "correct plugin.name, or "
