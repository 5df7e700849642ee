"""What 0.1.0 offered still works, and what it saved still opens."""

import csv
import json
import re
import subprocess

import pytest
from released import ADVICE, RELEASED, flags, macros, narrowed
from support import BUILD, EXAMPLES, ROOT, needs, warpfit

SIMULATED = BUILD / "tests" / "device" / "warpfit-simulated"
RECORDINGS = ROOT / "tests" / "data" / "recordings"
BUILDS = [f"inputs/{name}" for name in ("build.log", "warnings.log", "kernels.o", "table.csv")]

# Each file's command, and the exit status that it had.
COMMANDS = {
    "report": (["report", *BUILDS, "inputs/profile.csv"], 0),
    "diff": (["diff", "inputs/build.log", "inputs/rebuild.log"], 1),
    "validation-kernels": (["validate", RECORDINGS / "h100-kernels.jsonl"], 0),
    "validation-latency": (["validate", RECORDINGS / "h100-latency.jsonl"], 0),
}

# The results may differ for a kernel that is now judged at its bound.
AT_BOUND = re.compile(".*_per_sm|occupancy_percent|judged_threads|limit_.*|.*_allocated|free_dyn.*")


def uncorrected(rows):
    def stands(row, key):
        is_at_bound = row["name"] == "bounded" and AT_BOUND.fullmatch(key)
        return not ADVICE.fullmatch(key) and not is_at_bound

    return [{key: row[key] if stands(row, key) else None for key in row} for row in rows]


def run(*args, status=0):
    return warpfit(*args, cwd=RELEASED, status=status).stdout


def read_json(text):
    return {key: value for key, value in json.loads(text).items() if key != "version"}


def read_csv(text):
    return list(csv.reader(text.splitlines(keepends=True)))


def assert_keeps(name, text):
    """Every key or column of the released file is still there, in its place and with its value."""
    released = (RELEASED / name).read_text()
    if name.endswith(".json"):
        new, old = read_json(text), read_json(released)
        if name == "report.json":
            new["kernels"], old["kernels"] = (
                uncorrected(new["kernels"]),
                uncorrected(old["kernels"]),
            )
        for new_change, old_change in zip(
            new.get("changes", []), old.get("changes", []), strict=True
        ):
            assert (new_change.pop("details") or "").startswith(old_change.pop("details") or "")
        assert narrowed(new, old) == old
    else:
        old = read_csv(released)
        new = [row[: len(old[0])] for row in read_csv(text)]
        assert new[0] == old[0]
        if name == "report.csv":
            new, old = (
                uncorrected(dict(zip(t[0], r, strict=True)) for r in t[1:]) for t in (new, old)
            )
        if name == "diff.csv":
            column = old[0].index("details")
            for new_row, old_row in zip(new, old, strict=True):
                assert new_row.pop(column).startswith(old_row.pop(column))
        assert new == old


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize("name", COMMANDS)
def test_the_same_command_gives_the_same_figures(name, form):
    args, status = COMMANDS[name]
    assert_keeps(f"{name}.{form}", run(*args, "--format", form, status=status))


@pytest.mark.parametrize("form", ["json", "csv"])
@pytest.mark.parametrize("saved", ["json", "csv"])
@pytest.mark.parametrize("name", ["report", "validation-kernels", "validation-latency"])
def test_a_saved_file_opens_whole(name, saved, form):
    command = COMMANDS[name][0][0]
    text = run(command, f"{name}.{saved}", "--format", form)
    if (name, form) == ("report", "json"):
        # The warnings were about the inputs, and are not raised again.
        old = json.loads((RELEASED / "report.json").read_text())["kernels"]
        assert uncorrected(narrowed(json.loads(text)["kernels"], old)) == uncorrected(old)
    else:
        assert_keeps(f"{name}.{form}", text)


@pytest.mark.parametrize("name", ["curve", "edges", "kernels", "latency"])
def test_saved_lines_of_a_validation_open_whole(name):
    path = RECORDINGS / f"h100-{name}.jsonl"
    old = [json.loads(line) for line in path.read_text().splitlines()]
    new = [json.loads(line) for line in run("validate", path, "--format", "jsonl").splitlines()]
    assert old[0]["version"] == "0.1.0"
    assert narrowed(new, old) == old


def test_a_saved_report_is_still_a_baseline():
    assert run("diff", "report.json", "report.csv").startswith("No regressions")
    for name in BUILDS:
        changes = json.loads(run("diff", "report.json", name, "--format", "json"))["changes"]
        assert {change["change"] for change in changes} == {"removed"}


@needs("nvcc")
@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_bounds_sweep_keeps_its_columns(form):
    """Its figures are the compiler's, so only the columns are compared."""
    args = ["--arch", "sm_90", "--threads", 256, "--kernel", "attention<32>", "--format", form]
    new, old = run("bounds", EXAMPLES / "kernels.cu", *args), (RELEASED / f"bounds.{form}")
    if form == "json":
        assert set(json.loads(new)) >= set(json.loads(old.read_text()))
        assert set(json.loads(new)["steps"][0]) >= set(json.loads(old.read_text())["steps"][0])
    else:
        assert new.startswith(old.read_text().splitlines()[0])


def test_the_header_has_its_macros_again_for_kernels_that_are_vouched_for():
    old = macros((RELEASED / "report.h").read_text())
    assert len(old) > 50
    new = macros(run("report", *BUILDS, "--any-size", "*", "--format", "header"))
    assert dict(new).keys() >= dict(old).keys()
    # This one had 640 threads, where an ordinary size does as well.
    assert {name.split("_")[1] for name, _ in old - new} == {"TUNED"}


def test_an_architecture_file_opens_whole(tmp_path):
    """Each row is changed first, so that a row that was passed over would show."""
    changed = tmp_path / "archs.csv"
    rows = read_csv((RELEASED / "archs.csv").read_text())
    for row in rows[1:]:
        row[rows[0].index("family")] = "Mine"
    with changed.open("w") as file:
        csv.writer(file).writerows(rows)
    listed = read_csv(run("list", "archs", "--arch-file", changed, "--format", "csv"))
    assert all(row in [new[: len(row)] for new in listed] for row in rows)


def test_the_lists_keep_their_columns():
    assert run("list", "gpus", "-f", "csv").startswith((RELEASED / "gpus.csv").read_text()[:21])
    for form in ("json", "csv"):
        text = subprocess.check_output([SIMULATED, "list", "devices", "-f", form], text=True)
        assert_keeps(f"devices.{form}", text)


@pytest.mark.parametrize("command", ["calc", "report", "diff", "bounds", "validate", "list"])
def test_no_flag_goes_away(command):
    old = flags((RELEASED / "help" / f"{command}.txt").read_text())
    assert {"--format=", "-o"} <= old <= flags(run(command, "--help"))


@pytest.mark.parametrize(
    ("args", "status"),
    [
        ("calc --arch sm_90 --threads 256", 0),
        ("calc --arch sm_90 --threads 256 -- -O3", 0),
        ("calc --arch sm_90 --threads 2048 --check", 1),
        ("report inputs/build.log --no-spills", 1),
        ("report inputs/build.log --min-occupancy 50", 1),
        ("diff inputs/build.log inputs/build.log -- -O3", 0),
        ("report missing.log", 2),
        ("report inputs/build.log --kernel none", 2),
        ("list archs --no-such-flag", 2),
        ("bounds inputs/build.log", 2),
        ("validate --sweep --curve", 2),
    ],
)
def test_exit_codes(args, status):
    run(*args.split(), status=status)


def test_a_missing_toolkit_or_gpu_is_exit_code_3():
    bare = {"PATH": "/nonexistent", "CUDA_VISIBLE_DEVICES": ""}
    warpfit("report", EXAMPLES / "kernels.cu", env=bare, status=3)
    warpfit("validate", "--threads", 32, env=bare, status=3)
