import json

import pytest

from cdclint.connect.config import read_connectors
from cdclint.connect.secrets import redact
from cdclint.model.files import SourceFile
from tests.connect.samples import FORMS, PASSWORD


def redacted(options):
    return json.loads(redact(SourceFile("a.json", json.dumps(options))).text)


@pytest.mark.parametrize("path", FORMS)
def test_each_form_loses_its_passwords_and_keeps_its_options_on_their_lines(path):
    file = SourceFile(path, FORMS[path])
    assert PASSWORD not in redact(file).text
    (before,), (after,) = read_connectors(file, {}), read_connectors(redact(file), {})
    changed = {key for key, option in before.options.items() if option != after.options[key]}
    assert changed == {key for key in before.options if key.endswith(".password")}
    assert after.name == before.name


@pytest.mark.parametrize(
    "key",
    [
        "password",
        "database.sslpassword",
        "snowflake.private.key",
        "snowflake.private.key.passphrase",
        "keyfile",
        "kafka.api.key",
        "kafka.api.secret",
        "aws.access.key.id",
        "iceberg.catalog.credential",
        "iceberg.catalog.header.Authorization",
        "producer.override.sasl.jaas.config",
        "value.converter.basic.auth.user.info",
        "debezium.sink.eventhubs.connectionstring",
        "transforms.encrypt.cipher_data_keys",
        "CONNECT_SASL_JAAS_CONFIG",
    ],
)
def test_a_secret_option_is_removed_even_as_a_fallback(key):
    assert redacted({"a.b": "c", key: "${NAME:-hunter2}"}) == {"a.b": "c", key: "removed"}


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        ("jdbc:postgresql://db/shop?password=hunter2&ssl=1", "//db/shop?password=removed&ssl=1"),
        ("jdbc:sqlserver://db;password={hunter;2};a=b", "//db;password=removed;a=b"),
        ("jdbc:oracle:thin:shop/hunter2@db", "shop/removed@db"),
        ("amqp://shop:hun/t@er2@broker/", "//shop:removed@broker/"),
    ],
)
def test_an_address_keeps_all_but_its_password(value, kept):
    assert redacted({"connection.url": value})["connection.url"].endswith(kept)


def test_options_that_only_sound_secret_stay():
    options = {
        "column.exclude.list": "public.users.password",
        "column.mask.with.8.chars": "public.users.token",
        "message.key.columns": "public.users:id",
        "primary.key.mode": "record_key",
        "kafkaKeyFieldName": "kafka_key",
        "bypassRowBinary": "true",
        "transforms.dropSecrets.exclude": "password",
        "transforms.outbox.table.field.event.key": "aggregate_id",
        "iceberg.table.auth.tokens.route-regex": "auth.tokens",
        "key.converter": "org.apache.kafka.connect.json.JsonConverter",
        "debezium.format.key": "json",
    }
    assert redacted(options) == options


def test_hash_masks_lose_their_salts_and_stay_apart():
    masks = {f"column.mask.hash.SHA-256.with.salt.hunter2{n}": f"public.users.c{n}" for n in (1, 2)}
    after = redacted(masks)
    assert (list(after.values()), PASSWORD in str(after)) == (list(masks.values()), False)
