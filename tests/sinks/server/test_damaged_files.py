"""Damaged definitions, Conduit pipelines and Compose files give a result or a clear error."""

import random
from dataclasses import replace

import pytest

from cdclint.capture.releases import RELEASES
from cdclint.engine.analysis import analyse
from cdclint.inputs.files import FileReader
from cdclint.model.errors import InputError
from cdclint.model.settings import Pipeline, SqlInput
from cdclint.model.state import PipelineState
from cdclint.project.stored import StoredFiles
from tests.connect.test_bad_input import mutated
from tests.support.corpus import CORPUS

SERVER = Pipeline(SqlInput("1.sql"), ("application.properties",))
BROKER = (SqlInput("definitions.json", "rabbitmq"),)
SAMPLES = {
    "definitions.json": ("rabbitmq-default-delivery-limit", replace(SERVER, sinks=BROKER)),
    "compose.yaml": ("server-offsets-on-no-volume", replace(SERVER, worker="compose.yaml")),
    "server.yaml": ("server-options-in-compose", replace(SERVER, connectors=("server.yaml",))),
    "pipeline.yaml": ("conduit-added-column", replace(SERVER, connectors=("pipeline.yaml",))),
}


def fuzz(path, seed, runs):
    case, pipeline = SAMPLES[path]
    texts = {
        "1.sql": "CREATE TABLE claims (id bigint PRIMARY KEY, region text);",
        "application.properties": (
            CORPUS / SAMPLES["compose.yaml"][0] / "application.properties"
        ).read_text(),
        path: (CORPUS / case / "repaired" / path).read_text(),
    }
    catalog = FileReader(pipeline, StoredFiles(texts)).source_state().catalog
    chosen, readable = random.Random(seed), 0
    for _ in range(runs):
        reader = FileReader(pipeline, StoredFiles(texts | {path: mutated(texts[path], chosen)}))
        try:
            analyse(PipelineState(catalog, reader.connectors(), reader.warehouses()), RELEASES[-1])
            readable += 1
        except InputError as error:
            message = str(error)
        else:
            continue
        assert message.startswith(path)
    return readable


@pytest.mark.parametrize("path", SAMPLES)
def test_a_damaged_file_is_read_or_refused(path):
    assert fuzz(path, seed=0, runs=200) > 20
