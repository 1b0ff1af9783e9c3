"""The example in Dagster's UI, in Chromium. Screenshots are left in the test's tmp_path."""

import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from tests.dagster_integration.shop import RULE
from tests.support.systems import free_port, require

PATIENCE_SECONDS = 180


@pytest.fixture
def page(example):
    chromium = require(shutil.which("chromium"), "Chromium")
    for module in ("playwright", "dagster_webserver", "chdb"):
        require(find_spec(module), module)
    from playwright.sync_api import expect, sync_playwright

    port = free_port()
    server = subprocess.Popen([sys.executable, example / "run.py", "--ui", "--port", str(port)])
    try:
        wait_until_listening(server, port)
        with sync_playwright() as playwright:
            only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
            browser = playwright.chromium.launch(executable_path=chromium, args=[only_loopback])
            page = browser.new_page(
                base_url=f"http://127.0.0.1:{port}", viewport={"width": 1700, "height": 1100}
            )
            page.set_default_timeout(PATIENCE_SECONDS * 1000)
            expect.set_options(timeout=PATIENCE_SECONDS * 1000)
            yield page
    finally:
        server.send_signal(signal.SIGINT)
        server.wait(PATIENCE_SECONDS)


def wait_until_listening(server, port):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.5)
    pytest.fail("the webserver did not start")


def node(page, name):
    return page.locator("foreignObject").filter(has=page.locator(f'[data-tooltip="{name}"]'))


def rename_the_discount(example, name):
    for path in ("db/migrations/0002_add_discounts.sql", "warehouse/orders.sql"):
        file = example / path
        file.write_text(file.read_text().replace("discount_cents", f'"{name}"'))


def test_materialize_all_shows_the_blocked_asset_and_why(page, example, tmp_path):
    from playwright.sync_api import expect

    page.goto("/asset-groups")
    page.locator("foreignObject").get_by_text("cdc_topics").wait_for()
    page.get_by_role("button", name="Hide navigation").click()
    page.get_by_role("img", name="panel_show_right").last.click()
    page.keyboard.press("Alt+e")  # Expands every group.
    page.get_by_role("button", name="Materialize all").click()

    blocked = node(page, "daily_revenue")
    expect(blocked).to_contain_text("0 / 1 Passed")
    expect(blocked.get_by_text("Failed").locator("..")).to_have_attribute(
        "style", re.compile("red")
    )
    for name in ("low_stock", "customers_by_country"):
        expect(node(page, name)).to_contain_text(re.compile("1 / 1 Passed.*Materialized"))
    kinds = {"public.orders": "Postgres", "shop.public.orders": "Kafka", "orders": "ClickHouse"}
    for name, kind in kinds.items():
        expect(node(page, name)).to_contain_text(kind)
    page.screenshot(path=tmp_path / "blocked-asset.png")

    blocked.get_by_text("0 / 1 Passed").click()
    page.set_viewport_size({"width": 1440, "height": 900})
    finding = page.locator("pre").filter(has_text=RULE)
    expect(finding).to_be_in_viewport(ratio=1)
    expect(finding).to_contain_text(r"fix: add public\\.orders\\.discount_cents to column.include")
    page.screenshot(path=tmp_path / "blocked-check.png")

    rename_the_discount(example, "<b>discount</b>")
    page.get_by_role("button", name="Execute all").click()
    expect(finding).to_contain_text("public.orders.<b>discount</b>")
