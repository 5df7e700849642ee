"""What 0.2.0 offered still works, and what it saved still opens."""

import csv
import io
import json

import pytest
from released import (
    RELEASED,
    RELEASED_0_2,
    assert_keeps_rows,
    assert_keeps_tuned_example,
    flags,
    macros,
    narrowed,
)
from support import ROOT, kernels, warpfit
from tune.tuning import NEEDS_SIMULATION, Simulation, tunings

INPUTS = RELEASED / "inputs"

# These describe the run that wrote a file. No version's `report` repeats them.
RUN_KEYS = {"command", "host", "exit_status", "signal", "seconds", "partial", "dropped_records"}
RUN_KEYS |= {"devices"}


def run(*args, **options):
    return warpfit(*args, cwd=RELEASED_0_2, **options).stdout


def parse(text, form):
    if form == "json":
        return json.loads(text)
    if form == "jsonl":
        return [json.loads(line) for line in text.splitlines()]
    return list(csv.DictReader(io.StringIO(text)))


def load(name):
    return parse((RELEASED_0_2 / name).read_text(), name.rpartition(".")[2])


def csv_rows(text):
    """The cells that hold a list or a tuning are parsed, so that they compare as JSON's do."""
    return [
        row
        | {"tuning": json.loads(row["tuning"] or "null")}
        | {key: row[key].split() for key in ("findings", "severities")}
        for row in parse(text, "csv")
    ]


@pytest.mark.parametrize("name", ["report.json", "trace.json", "capture-tuned.json"])
def test_a_saved_report_trace_or_tuning_opens_whole(name):
    new, old = json.loads(run("report", name, "--format", "json")), load(name)
    assert old.pop("version") == "0.2.0"
    assert_keeps_rows(new["kernels"], old.pop("kernels"))
    prefix = f"{name}: saved from an incomplete input: "
    assert new["gaps"] == [prefix + gap for gap in old.pop("gaps")]
    assert new.get("derived_archs", []) == old.pop("derived_archs", [])
    for key in old.keys() & {"gpu_time_ns", "predicted_gpu_time_ns"}:
        assert new[key] == pytest.approx(old.pop(key), abs=1)
    # The warnings were about the inputs, and only the gaps among them are raised again.
    assert old.keys() - RUN_KEYS == {"schema", "warnings"}


@pytest.mark.parametrize("name", ["everything", "refused"])
def test_a_trace_of_a_real_gpu_opens_whole(name):
    path = ROOT / "tests" / "data" / "traces" / f"{name}.json"
    old = json.loads(path.read_text())["kernels"]
    for row in old:
        del row["launch_error_text"]  # `launch_error` has the cause, and these are its words.
    assert_keeps_rows(kernels("report", path), old)


@pytest.mark.parametrize("name", ["report.csv", "trace.csv"])
def test_a_saved_csv_file_opens_whole(name, tmp_path):
    """CSV has no room for the limits of a GPU that the table lacks, so those come from the JSON."""
    (derived,) = load("trace.json")["derived_archs"]
    (tmp_path / "archs.csv").write_text(derived)
    text = run("report", name, "--arch-file", tmp_path / "archs.csv", "--format", "csv")
    assert_keeps_rows(csv_rows(text), csv_rows((RELEASED_0_2 / name).read_text()))


def test_a_tuning_of_a_real_gpu_opens_whole():
    new, old = json.loads(run("report", "tuned.json", "--format", "json")), load("tuned.json")
    assert_keeps_tuned_example(new["kernels"], old["kernels"])
    assert new["gpu_time_ns"] == old["gpu_time_ns"]


def test_that_tuning_opens_whole_from_csv():
    text = run("report", "tuned.csv", "--format", "csv")
    assert_keeps_tuned_example(csv_rows(text), csv_rows((RELEASED_0_2 / "tuned.csv").read_text()))


def test_a_saved_proof_of_another_total_reads_as_tested():
    saved = load("tuned.json")
    (row,) = (row for row in saved["kernels"] if "scale" in row["name"] and row["tuning"])
    assert (row["tuning"]["evidence"], row["tuning"]["best"]["grid_shape"]) == ("proved", "65536x1")
    row["tuning"]["best"]["grid_shape"] = "65537x1"
    (read,) = kernels("report", input=json.dumps({**saved, "kernels": [row]}))
    assert read["tuning"]["evidence"] == "tested"
    assert read["tuning"]["reason"].endswith("tested on this input only.")


@NEEDS_SIMULATION[0]
@NEEDS_SIMULATION[1]
def test_a_kept_capture_replays_as_it_did(tmp_path):
    """A replay must reproduce the saved memory, and its times follow from the saved launch."""
    new, _ = Simulation(tmp_path).run(tmp_path, RELEASED_0_2 / "capture")
    old = load("capture-tuned.json")
    found, expected = tunings(new), tunings(old)
    outcomes = [tuning["outcome"] for tuning in expected.values()]
    assert outcomes == ["faster", "faster", "no_gain", "not_tuned"]
    for tuning in expected.values():
        # These come from today's search and its wording, and not from the capture.
        for key in ("variants", "seconds", "reason", "notes", "edit"):
            del tuning[key]
        (tuning["best"] or {}).pop("grid_rule", None)
    assert narrowed(found, expected) == expected
    assert_keeps_rows(new["kernels"], old["kernels"])
    described = {key: old[key] for key in RUN_KEYS} | {"command": ["app"]}
    assert narrowed(new, described) == described


@pytest.mark.parametrize("name", ["kernels.json", "kernels.jsonl", "kernels.csv", "latency.json"])
def test_a_saved_validation_opens_whole(name):
    form, old = name.rpartition(".")[2], load(f"validation-{name}")
    assert narrowed(parse(run("validate", f"validation-{name}", "-f", form), form), old) == old


def test_a_saved_launch_table_opens_whole(tmp_path):
    """The kernels that it is applied to state no launch of their own."""
    old = load("launches.csv")
    with (tmp_path / "builds.csv").open("w") as file:
        csv.writer(file).writerows([("name", "registers"), *((row["name"], 32) for row in old)])
    args = [tmp_path / "builds.csv", "launches.csv", "--arch", "sm_90", "--format", "launches"]
    old = [{key: row[key] for key in row if key != "block_freedom"} for row in old]
    assert narrowed(parse(run("report", *args), "csv"), old) == old


def test_an_architecture_file_opens_whole(tmp_path):
    """Each row is changed first, so that a row that was passed over would show."""
    rows = [row | {"family": "Mine"} for row in load("archs.csv")]
    with (tmp_path / "archs.csv").open("w") as file:
        csv.writer(file).writerows([rows[0].keys(), *(row.values() for row in rows)])
    listed = parse(run("list", "archs", "--arch-file", tmp_path / "archs.csv", "-f", "csv"), "csv")
    assert all(row in [narrowed(new, row) for new in listed] for row in rows)


def test_a_saved_file_is_still_a_baseline():
    changes = json.loads(run("diff", "tuned.json", "tuned.csv", "--format", "json"))["changes"]
    assert [change["change"] for change in changes] == ["unchanged"] * 7


@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_diff_keeps_its_figures(form):
    text = warpfit("diff", "build.log", "rebuild.log", "-f", form, cwd=INPUTS, status=1).stdout
    new, old = parse(text, form), load(f"diff.{form}")
    if form == "json":
        new, old = new["changes"], old["changes"]
    for new_change, old_change in zip(new, old, strict=True):
        assert (new_change.pop("details") or "").startswith(old_change.pop("details") or "")
    assert narrowed(new, old) == old


def test_columns_keep_their_places():
    old = list(load("tuned.csv")[0])
    assert list(parse(run("report", "tuned.json", "-f", "csv"), "csv")[0])[: len(old)] == old


def test_the_header_keeps_its_macros():
    old = macros((RELEASED_0_2 / "tuned.h").read_text())
    assert ("WARPFIT_DIFFUSE_BLOCK_X", "128") in old
    new = macros(run("report", "tuned.json", "--format", "header"))
    assert {name for name, _ in old} <= {name for name, _ in new}
    assert {name for name, _ in old - new} == {"WARPFIT_ATTENTION_32_LAUNCH_BOUNDS"}


@pytest.mark.parametrize(
    "saved", sorted((RELEASED_0_2 / "help").iterdir()), ids=lambda path: path.stem
)
def test_no_flag_goes_away(saved):
    assert {"--format=", "-o"} <= flags(saved.read_text())
    assert flags(saved.read_text()) <= flags(warpfit(saved.stem, "--help").stdout)
