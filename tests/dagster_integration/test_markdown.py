"""A finding fits the check's page, and its commands can still be copied whole."""

from cdclint_dagster.markdown import as_code, code_in

COMMAND = "INSERT INTO `signals` VALUES (" + ", ".join(["'<b>a key</b>'"] * 12) + ");"
FINDING = f"error rows-missing\n  {'word ' * 40}\n  fix: run this:\n  {COMMAND}\n  affects: revenue"


def test_no_line_of_a_code_block_is_too_wide_and_a_command_stays_one_line():
    before, command, after = as_code([FINDING]).split("\n\n")

    assert max(map(len, before.splitlines())) <= 88
    assert command == f"``` {COMMAND} ```"
    assert after == "```text\n  affects: revenue\n```"


def test_the_text_is_read_back_whatever_backticks_it_holds():
    texts = [FINDING, "a ``` fence"]

    assert code_in(f"**Broken.**\n\n{as_code(texts)}").split() == " ".join(texts).split()
