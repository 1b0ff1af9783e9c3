"""Whatever a config file holds, reading it ends with options or a message, and no password."""

import random
from contextlib import suppress

import pytest

from cdclint.connect.config import read_connectors
from cdclint.connect.patterns import JavaPattern, pattern
from cdclint.connect.secrets import redact
from cdclint.model.errors import InputError
from cdclint.model.files import SourceFile
from cdclint.model.location import Location
from tests.connect import test_templates as templates
from tests.connect.pipeline import chain, sent
from tests.connect.samples import FORMS, PASSWORD

NOISE = [*"{}[]\"'\\:,#&*!|>-=$%\t\n \ud7ff\x7f", "${", "{{", "<<: ", "\\u", "---\n", "&a ", "*a"]


def bomb(first, next_level):
    levels = (f"a{n}: &a{n} " + next_level.replace("*", f"*a{n - 1}") for n in range(1, 40))
    return f"a0: &a0 {first}\n" + "\n".join(levels)


def mutated(text, chosen):
    for _ in range(chosen.randint(1, 3)):
        start = chosen.randrange(len(text) + 1)
        end = start + chosen.choice([0, 0, 1, 5])
        text = text[:start] + chosen.choice(["", *NOISE]) + text[end:]
    return text


def options_of(path, text):
    return [dict(each.options) for each in read_connectors(SourceFile(path, text), {})]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        ("a.json", "[" * 100_000, "nests more than 100 deep"),
        ("a.json", '{"a":' * 100_000, "nests more than 100 deep"),
        ("a.yaml", "[" * 2_000, "nests more than 100 deep"),
        ("a.yaml", bomb("[x, x]", "[*, *, *]"), "expands to more than 50,000 values"),
        ("a.yaml", bomb("{x: 1}", "{<<: [*, *, *]}"), "expands to more than 50,000 values"),
        ("a.yaml", "a: &a [*a]", "is not an alias"),
        ("a.json", "[" + "1," * 60_000 + "1]", "expands to more than 50,000 values"),
        ("a.properties", "a.b=" + "x" * 2_000_000, "is larger than 2 MB"),
        ("a.properties", "a.b=" + "\\\n" * 60_000, "has more than 50,000 lines"),
        ("a.properties", f"debezium.source.a={'${b}' * 2000}\nb={'x' * 2000}", "expand to more"),
        ("a.yaml", f"- &a {'x' * 10_000}\n" + "- *a\n" * 600, "expands to more than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_beyond_a_limit_is_refused(path, text, cause):
    with pytest.raises(InputError, match=f"^{path}.*{cause}"):
        options_of(path, text)


def test_a_chain_of_aliases_counts_toward_the_depth():
    levels = (f"- &a{n} [[[[[[[[[[*a{n - 1}]]]]]]]]]]" for n in range(1, 90))
    with pytest.raises(InputError, match="nests more than 100 deep"):
        options_of("a.yaml", "- &a0 x\n" + "\n".join(levels))


def test_every_cut_of_a_json_file_is_refused():
    text = FORMS["source.json"].rstrip()
    for end in range(len(text)):
        with pytest.raises(InputError, match=r"^source\.json"):
            options_of("source.json", text[:end])


def test_a_pattern_that_backtracks_without_end_names_its_line(monkeypatch):
    monkeypatch.setattr(pattern, "TIME_LIMIT_SECONDS", 0.05)
    slow = JavaPattern(r"(.|..)+(.|..)+\1\2x", Location("source.json", 7))
    with pytest.raises(InputError, match=r"^source\.json:7: .* backtracks"):
        slow.matches("a" * 60 + "yx")


@pytest.mark.parametrize(
    ("count", "cause"), [(101, "100 transforms change one record"), (1001, "1,000 transforms")]
)
def test_a_chain_beyond_a_limit_is_refused(count, cause):
    with pytest.raises(InputError, match=rf"^source\.json:.*more than {cause}"):
        sent(chain(*["HoistField$Value field=row"] * count))


def test_routers_cannot_grow_a_topic_without_end():
    (fault,) = sent(chain(*["RegexRouter regex=.* replacement=$0$0"] * 60)).faults
    assert "249 characters" in fault.message


def fuzz(path, seed, runs):
    chosen, readable = random.Random(seed), 0
    for _ in range(runs):
        text = mutated(FORMS[path], chosen)
        try:
            options = options_of(path, text)
        except InputError as error:
            message = str(error)
        else:
            redacted = options_of(path, redact(SourceFile(path, text)).text)
            assert lines_of(redacted) == lines_of(options), text
            readable += 1
            continue
        assert message.startswith(path), text
        assert PASSWORD not in message, text
    return readable


def fuzz_values(seed, runs):
    """A chart and an env file, which are damaged together with what they are read with."""
    chosen, readable = random.Random(seed), 0
    actions = list(templates.ACTIONS)
    for _ in range(runs):
        option = mutated(f"    a.b: {chosen.choice(actions)}", chosen)
        values = {"chart/values.yaml": mutated("prefix: a\ntables: [b]\ndb: {port: 1}", chosen)}
        with suppress(InputError):
            templates.variables_of(mutated("A=1 # b\nexport B=\"${A:-c}\"\nC='d'", chosen))
        with suppress(InputError):
            readable += bool(templates.from_chart(templates.RESOURCE + option, values))
    return readable


def test_a_damaged_chart_or_env_file_is_read_or_is_refused():
    assert fuzz_values(seed=0, runs=400) > 25


def lines_of(connectors):
    return [{key: option.location for key, option in each.items()} for each in connectors]


@pytest.mark.parametrize("path", FORMS)
def test_a_damaged_file_is_read_and_redacted_or_is_refused(path):
    assert fuzz(path, seed=0, runs=250) > 25
