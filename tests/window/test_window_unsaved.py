"""The window asks before it loses a run, and only then."""

import json

import pytest
from logs import BUILD, WORST_FIRST
from programs import SETTINGS, needs_stand_in, stand_in, start
from support import ROOT

pytestmark = needs_stand_in

QUESTION = "Save the Trace?"
WORKSPACE = ROOT / "tests/data/released/0.1.0/workspace.warpfit"


@pytest.fixture
def traced(launch):
    window = launch(env=SETTINGS)
    window.act("start", start(stand_in("launch('k', count=4)")))
    window.sees("exited with status 0", "took 20 µs")
    return window


def test_every_way_out_asks_and_cancel_keeps_the_trace(traced, log, desktop):
    desktop.set_clipboard(BUILD)
    for leave in (
        lambda: traced.act("close"),
        lambda: traced.act("calculator"),
        lambda: traced.act("paste"),
        lambda: traced.act("example", "'tuned.json'"),
        lambda: traced.open(log),
        lambda: traced.open(WORKSPACE),
        lambda: traced.act("start", start(stand_in("launch('other')"))),
    ):
        leave()
        traced.answer(QUESTION, "Cancel")
        traced.lacks(QUESTION)
        assert traced.column("Kernel") == ["k"]


def test_after_discard_a_paste_is_one_step_again(traced, log):
    traced.open(log)
    traced.answer(QUESTION, "Discard")
    traced.expect(lambda: traced.column("Kernel"), WORST_FIRST)
    traced.act("example", "'tuned.json'")
    traced.sees("7 kernels")
    traced.paste(BUILD)
    traced.expect(lambda: traced.column("Kernel"), WORST_FIRST)


def test_what_cannot_be_read_asks_nothing(traced, tmp_path):
    traced.open(tmp_path / "absent.log")
    traced.sees("absent.log", "No such file")
    assert QUESTION not in traced.root.labels()


@pytest.mark.parametrize(
    ("action", "detail", "is_kept"),
    [("save-to", "", True), ("export-to", "json", True), ("export-to", "header", False)],
)
def test_a_trace_that_was_saved_whole_needs_no_question(traced, tmp_path, action, detail, is_kept):
    traced.write(action, detail, tmp_path / "out")
    traced.sees("Saved out")
    if is_kept:
        traced.expect(lambda: traced.root.children()[0].name.startswith("•"), False)
    traced.keys("ctrl+q")
    if not is_kept:
        traced.answer(QUESTION, "Discard")
    traced.ends()


def test_another_run_is_unsaved_again(traced, tmp_path):
    traced.write("save-to", "", tmp_path / "a.warpfit")
    traced.saved(tmp_path / "a.warpfit")
    traced.press("Run Again")
    traced.sees("in the run before")
    traced.act("close")
    traced.answer(QUESTION, "Save")
    traced.ends()


def test_save_stops_the_program_first_and_then_goes_on(launch, log, tmp_path):
    window = launch(env=SETTINGS)
    window.act("start", start(stand_in("launch('early', count=3); wait()")))
    window.sees("have taken 15 µs")
    window.open(log)
    window.answer(QUESTION, "Save")
    window.choose_file("Save Workspace", tmp_path / "a.warpfit")
    window.expect(lambda: window.column("Kernel"), WORST_FIRST)
    [row] = json.loads((tmp_path / "a.warpfit").read_text())["kernels"]
    assert (row["name"], row["launches"], row["partial"]) == ("early", 3, True)


def test_a_failed_save_keeps_the_trace(traced, tmp_path):
    traced.write("save-to", "close", tmp_path / "absent" / "a.warpfit")
    traced.sees("cannot write")
    traced.act("close")
    traced.sees(QUESTION)
