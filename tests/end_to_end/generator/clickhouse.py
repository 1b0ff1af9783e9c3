"""A generated pipeline's Kafka tables, views and targets, and the faults that they can have."""

from dataclasses import dataclass, field

from tests.end_to_end.generator.columns import KINDS, retypes
from tests.end_to_end.generator.source import TIME_MODES, add_unwrap, converters

_UNITS = {"connect": "Milli", "microseconds": "Micro", "nanoseconds": "Nano"}
_ENGINES = (
    "ReplacingMergeTree",
    "ReplacingMergeTree(version)",
    "ReplacingMergeTree(version, is_deleted)",
    "MergeTree",
)


@dataclass
class Flow:
    """From one topic to what a reader queries, which has the source table's name."""

    name: str
    topic: str
    key: str
    engine: str
    order: str
    queue: dict[str, str] = field(default_factory=dict)
    select: dict[str, str] = field(default_factory=dict)
    target: dict[str, str] = field(default_factory=dict)
    read_from: str = "kafka_{name}"
    where: str = ""
    latest: str = "GROUP BY {key} HAVING argMax(c.is_deleted, version) = 0"
    """How a view of a plain MergeTree ends."""
    later: str = ""

    def ddl(self):
        stored = f"{self.name}_changes" if self.engine == "MergeTree" else self.name
        form = "JSONAsString" if "raw" in self.queue else "JSONEachRow"
        outputs = {sql: f"AS {name}" for name, sql in self.select.items()}
        text = (
            f"CREATE TABLE kafka_{self.name} ({_lines(self.queue)})\n"
            f"ENGINE = Kafka('kafka:9092', '{self.topic}', 'warehouse', '{form}');\n\n"
            f"CREATE TABLE {stored} ({_lines(self.target)})\n"
            f"ENGINE = {self.engine} ORDER BY ({self.order});\n\n"
            f"CREATE MATERIALIZED VIEW {self.name}_mv TO {stored} AS\n"
            f"SELECT{_lines(outputs)}FROM {self.read_from} AS k{self.where};\n"
        )
        if stored != self.name:
            skipped = (*self.key.split(", "), "version", "is_deleted")
            # A tuple keeps argMax from passing over a NULL.
            last = {
                f"argMax(tuple(c.{n}), version).1": f"AS {n}"
                for n in self.target
                if n not in skipped
            }
            text += f"\nCREATE VIEW {self.name} AS\nSELECT {self.key},{_lines(last)}"
            text += f"FROM {stored} AS c {self.latest};\n"
        return (text + self.later).format(name=self.name, key=self.key, stored=stored)


def _lines(pairs):
    return "\n" + ",\n".join(f"    {left} {right}" for left, right in pairs.items()) + "\n"


def _nullable(column, type_name):
    return f"Nullable({type_name})" if column.nullable else type_name


class ClickHouseSink:
    dialect, config = "clickhouse", None

    def __init__(self, source, random):
        self._source, self._random = source, random
        self._style = random.choice(("flat", "flat", "tuples", "raw"))
        self._schemas = self._style == "raw" and random.random() < 0.5
        self.about = f"clickhouse ({self._style})"
        source.config |= converters(self._schemas)
        source.choose_modes(("string", "string", "double"), TIME_MODES[:1] * 3 + TIME_MODES[1:])
        if self._style == "flat":
            add_unwrap(source.config, random.choice(("rewrite", "rewrite-with-tombstone")))
        self._flows = [self._flow(table) for table in source.tables]
        self._struck = self._flows[0]

    def ddl(self):
        return "\n".join(flow.ddl() for flow in self._flows)

    def _flow(self, table):
        key, engine = table.key_names, self._random.choice(_ENGINES)
        flow = Flow(table.name, self._source.topic(table), key, engine, key)
        wire = {}
        for column in self._columns(table):
            sent, conversion = self._reading(column)
            wire[column.name] = sent = _nullable(column, sent)
            value = self._field("after", column.name, sent)
            if column in table.key and self._style != "flat":
                value = (
                    f"if({self._op()} = 'd', {self._field('before', column.name, sent)}, {value})"
                )
            flow.select[column.name] = conversion.format(value)
            flow.target[column.name] = _nullable(column, KINDS[column.kind].clickhouse)
        row = "Tuple({})".format(", ".join(f"{name} {sent}" for name, sent in wire.items()))
        flow.queue = {
            "flat": wire | {"__deleted": "String"},
            "tuples": {"before": row, "after": row, "op": "String"},
            "raw": {"raw": "String"},
        }[self._style]
        flow.select["is_deleted"], flow.target["is_deleted"] = self._is_delete("="), "UInt8"
        if engine != "ReplacingMergeTree":
            flow.select["version"], flow.target["version"] = "_offset", "UInt64"
        return flow

    def _columns(self, table):
        return [column for column in table.columns if KINDS[column.kind].clickhouse]

    def _reading(self, column):
        """The type to read a field as, and its conversion. A delete may leave the field empty."""
        times, otherwise = self._source.times, "OrNull" if column.nullable else "OrZero"
        match column.kind:
            case "zoned" | "millis" | "micros" if column.kind == "zoned" or times == "isostring":
                return "String", f"parseDateTime64BestEffort{otherwise}({{}}, 6, 'UTC')"
            case "millis" | "micros":
                unit = _UNITS.get(times, column.kind[:5].title())
                return "Int64", f"fromUnixTimestamp64{unit}({{}}, 'UTC')"
            case "date" if times == "isostring":
                return "String", f"toDate32{otherwise}(substring({{}}, 1, 10))"
            case "date":
                return "Int32", "toDate32({})"
            case "decimal" if self._source.decimals == "string":
                return "String", f"toDecimal64{otherwise}({{}}, 2)"
            case "decimal":
                return "Float64", "toDecimal64({}, 2)"
            case "uuid":
                return "String", f"toUUID{otherwise}({{}})"
            case "boolean" if self._source.dialect == "mysql":
                return "Int16", "{}"
        return KINDS[column.kind].clickhouse, "{}"

    def _field(self, image, name, sent):
        if self._style == "raw":
            return f"JSONExtract({self._path(image, name)}, '{sent}')"
        return f"k.{name}" if self._style == "flat" else f"{image}.{name}"

    def _path(self, *names):
        return ", ".join(["raw", *(f"'{name}'" for name in ("payload",) * self._schemas + names)])

    def _op(self):
        return f"JSONExtractString({self._path('op')})" if self._style == "raw" else "op"

    def _is_delete(self, operator, spelling=str):
        marker, value = ("__deleted", "true") if self._style == "flat" else (self._op(), "d")
        return f"{marker} {operator} '{spelling(value)}'"

    def faults(self):
        found = [
            self.view_reads_a_misspelt_table,
            self.view_dropped,
            self.target_dropped,
            self.output_misspelt,
            self.field_misspelt,
            *[self.target_retyped] * 3,
            self.flag_never_true,
            self.flag_inverted,
            self.deletes_filtered_out,
            self.conversions_refuse_empty_fields,
        ]
        if self._struck.engine == "MergeTree":
            found += [self.deletes_filtered_before_argmax] * 3
        else:
            found += [
                self.summing_engine,
                self.sorted_by_a_changing_column,
                self.version_from_the_row,
            ]
            found += [
                self.no_flag,
                *[self.sorted_by_part_of_the_key] * 2 * ("," in self._struck.key),
            ]
        return found + [self.key_read_only_from_after] * 2 * (self._style != "flat")

    def view_reads_a_misspelt_table(self):
        self._struck.read_from = "kafka_{name}s"

    def view_dropped(self):
        self._struck.later = "\nDROP VIEW {name}_mv;\n"

    def target_dropped(self):
        self._struck.later = "\nDROP TABLE {stored};\n"

    def output_misspelt(self):
        self._struck.select["amuont"] = self._struck.select.pop("amount")

    def field_misspelt(self):
        flow = self._struck
        flow.select["amount"] = flow.select["amount"].replace("amount", "amuont")
        flow.queue = {
            name.replace("amount", "amuont"): sent.replace("amount", "amuont")
            for name, sent in flow.queue.items()
        }

    def target_retyped(self):
        columns = self._columns(self._source.table)
        column, kind = self._random.choice(retypes(columns, self.dialect))
        self._struck.target[column.name] = _nullable(column, KINDS[kind].clickhouse)

    def flag_never_true(self):
        self._struck.select["is_deleted"] = self._is_delete("=", str.title)

    def flag_inverted(self):
        self._struck.select["is_deleted"] = self._is_delete("!=")

    def deletes_filtered_out(self):
        self._struck.where = f"\nWHERE {self._is_delete('!=')}"

    def conversions_refuse_empty_fields(self):
        select = self._struck.select
        select |= {
            name: sql.replace("OrZero", "").replace("OrNull", "") for name, sql in select.items()
        }

    def deletes_filtered_before_argmax(self):
        self._struck.latest = "WHERE c.is_deleted = 0 GROUP BY {key}"

    def summing_engine(self):
        self._struck.engine = "SummingMergeTree"

    def sorted_by_a_changing_column(self):
        self._struck.order += ", amount"

    def sorted_by_part_of_the_key(self):
        self._struck.order = "id"

    def version_from_the_row(self):
        flow = self._struck
        flow.engine = "ReplacingMergeTree(version)"
        flow.select["version"], flow.target["version"] = (
            f"toUInt64({flow.select['amount']})",
            "UInt64",
        )

    def no_flag(self):
        flow = self._struck
        flow.engine = flow.engine.replace(", is_deleted", "")
        del flow.select["is_deleted"], flow.target["is_deleted"]

    def key_read_only_from_after(self):
        for name in self._struck.key.split(", "):
            self._struck.select[name] = self._struck.select[name].replace("before", "after")
