"""What 0.2.0 added still works, and a tuning that it saved still opens."""

import csv
import json

import pytest
from released import ADVICE, RELEASED, flags, macros, narrowed
from support import kernels, warpfit

FOLDER = RELEASED.parent / "0.2.0"


def report(form):
    return warpfit("report", FOLDER / "tuned.json", "--format", form).stdout


def test_a_saved_tuning_opens_whole():
    old = json.loads((FOLDER / "tuned.json").read_text())["kernels"]
    assert sum(row["tuning"] is not None for row in old) == 7
    old = [{key: row[key] for key in row if not ADVICE.fullmatch(key)} for row in old]
    # Its edit would slow the other instance, so only its measurements stay as they were.
    (row,) = (row for row in old if "attention<32>" in row["demangled"])
    row["tuning"] = {key: row["tuning"][key] for key in ("original", "variants", "program_ns")}
    assert narrowed(json.loads(report("json"))["kernels"], old) == old


def test_a_saved_proof_of_another_total_reads_as_tested():
    saved = json.loads((FOLDER / "tuned.json").read_text())
    (row,) = (row for row in saved["kernels"] if "scale" in row["name"] and row["tuning"])
    assert (row["tuning"]["evidence"], row["tuning"]["best"]["grid_shape"]) == ("proved", "65536x1")
    row["tuning"]["best"]["grid_shape"] = "65537x1"
    (read,) = kernels("report", input=json.dumps({**saved, "kernels": [row]}))
    assert read["tuning"]["evidence"] == "tested"
    assert read["tuning"]["reason"].endswith("tested on this input only.")


def test_columns_keep_their_places():
    old = next(csv.reader((FOLDER / "tuned.csv").read_text().splitlines()))
    assert next(csv.reader(report("csv").splitlines()))[: len(old)] == old


def test_the_header_keeps_its_macros():
    old = macros((FOLDER / "tuned.h").read_text())
    assert ("WARPFIT_DIFFUSE_BLOCK_X", "128") in old
    new = macros(report("header"))
    assert {name for name, _ in old} <= {name for name, _ in new}
    assert {name for name, _ in old - new} == {"WARPFIT_ATTENTION_32_LAUNCH_BOUNDS"}


@pytest.mark.parametrize("saved", sorted((FOLDER / "help").iterdir()), ids=lambda path: path.stem)
def test_no_flag_goes_away(saved):
    assert {"--format=", "-o"} <= flags(saved.read_text())
    assert flags(saved.read_text()) <= flags(warpfit(saved.stem, "--help").stdout)
