"""Which probe stands for a launch, and what its count means, on a simulated GPU."""

import csv
import shlex

import pytest
from support import EXAMPLES, ROOT
from validation import LAUNCH, parse_stream, prose, simulated

GROWS_ON_86 = {"cc": 86, "row": "cc,carveout_rule\n8.6,grows"}
BARRIERS_ON_86 = {"cc": 86, "row": "cc,barrier_slots_per_sm\n8.6,16"}
CLUSTERS_ON_100 = {"cc": 100, "row": "cc,max_cluster_blocks_per_sm\n10.0,8"}
SMALL_CLUSTERS = {"row": "cc,max_cluster_nonportable\n9.0,8"}
HALF_REGISTERS = {"row": "cc,registers_per_sm\n9.0,32768"}
SMALL = "--threads 32 --registers 32"


def measure(*args, status=0, **knobs):
    return parse_stream(simulated("validate", "-f", "jsonl", *args, status=status, **knobs).stdout)[
        1
    ]


# The flags, the hardware, the verdict, the measured blocks, and words of the note.
CASES = {
    "exact": ("--threads 256 --registers 72 --barriers 1", {}, "match", 3, None),
    "few-registers": ("--threads 128 --registers 10", {}, "match", 16, "stand-in with 24 reg"),
    "no-barrier": (f"{SMALL} --barriers 0", {}, "match", 32, "1 barrier, which cannot change"),
    "no-registers": ("--threads 128", {}, "match", 16, "No register count was stated"),
    "named-no-registers": ("--name k --threads 128", {}, "not_measured", None, "does not state"),
    "per-thread": ("--threads 128 --registers 32 --smem-per-thread 400", {}, "match", 4, None),
    "300-registers": ("--threads 32 --registers 300", {}, "not_measured", None, "255 registers"),
    "refused": ("--threads 1024 --registers 128", {}, "match", 0, None),
    "over-bound": ("--threads 512 --registers 32 --max-threads 256", {}, "match", 0, None),
    "not-required": (f"{SMALL} --required-threads 64", {}, "match", 0, None),
    "17-barriers": (f"{SMALL} --barriers 17", {}, "match", 0, None),
    "large-static": (f"{SMALL} --static-smem 60000", {}, "not_measured", None, "ptxas"),
    "large-static-90a": (f"{SMALL} --static-smem 60000 --arch sm_90a", {}, "match", 3, None),
    "stated-size": (f"{SMALL} --dynamic-smem 10000 --carveout-bytes 64K", {}, "match", 5, "asks"),
    "odd-size": (f"{SMALL} --carveout-bytes 10000", {}, "not_measured", None, "No preference"),
    "huge-size": (f"{SMALL} --carveout-bytes 999K", {}, "not_measured", None, "cannot be asked"),
    "fixed-size": (f"{SMALL} --carveout-bytes 96K", {"cc": 61}, "match", 32, None),
    "newer-code": (f"{SMALL} --arch sm_120", {}, "wrong_arch", None, "newer architecture"),
    "newer-gpu": (f"{SMALL} --gpu 'rtx 5090'", {}, "wrong_arch", None, "RTX 5090"),
    "exclusive-code": (f"{SMALL} --arch sm_90a", {"cc": 100}, "wrong_arch", None, "other devices"),
    "older-code": (f"{SMALL} --arch sm_80", {}, "match", 32, "embedded PTX"),
    "wrong-row": ("--threads 256 --registers 64", HALF_REGISTERS, "mismatch", 2, None),
    "wrongly-refused": ("--threads 1024 --registers 64", HALF_REGISTERS, "mismatch", 0, None),
    "hint": (f"{SMALL} --carveout-percent 0", GROWS_ON_86, "above_documented", 16, "hint"),
    "barrier-limit": (f"{SMALL} --barriers 4", BARRIERS_ON_86, "mismatch", 4, "no barrier limit"),
    "new-clusters": (f"{SMALL} --cluster 2", CLUSTERS_ON_100, "inconclusive", 8, "not been meas"),
    "unknown-cluster": (f"{SMALL} --cluster 16", {"cc": 120}, "inconclusive", 24, "not been meas"),
    "unknown-size": ("--registers 32 --cluster 16", {"cc": 120}, "not_measured", None, "--threads"),
    "small-card": (f"{SMALL} --cluster 16", SMALL_CLUSTERS, "inconclusive", 0, "grouped"),
    "preempted": (SMALL, {"trouble": "preempts"}, "inconclusive", None, "another process"),
    "now-and-then": (SMALL, {"trouble": "flickers"}, "match", 32, None),
    "side-by-side": (SMALL, {"trouble": "shares"}, "inconclusive", None, "another process"),
    "uncompiled": (SMALL, {"trouble": "rejects"}, "not_measured", None, "could not compile"),
    "early-driver": (
        f"{SMALL} --static-smem 60000 --arch sm_90a",
        {"trouble": "rejects"},
        "not_measured",
        None,
        "could not compile",
    ),
    "inexact-harmless": (SMALL, {"trouble": "miscompiles"}, "match", 32, "33 registers"),
    "inexact": (
        "--threads 256 --registers 32",
        {"trouble": "miscompiles"},
        "not_measured",
        None,
        "could change",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_verdict(case):
    flags, hardware, verdict, blocks, words = CASES[case]
    (row,) = measure(*shlex.split(flags), status=int(verdict == "mismatch"), **hardware)
    assert (row["verdict"], row["measured_blocks_per_sm"]) == (verdict, blocks)
    assert (row["refusal"] is not None) == (blocks == 0)
    assert words in row["verdict_note"] if words else row["verdict_note"] is None


def test_recorded_h100_counts_all_match(tmp_path):
    """The simulation answers only launches that the real card ran, with the card's own counts."""
    with open(ROOT / "tests" / "data" / "residency-h100.csv") as file:
        records = list(csv.DictReader(file))
    caches = {"": 0, "shared": 1, "l1": 2, "equal": 3}
    fields = ["threads", "registers", "static_smem", "dynamic_smem", "barriers"]
    settings = ["carveout_percent", "cache", "cluster"]
    counts, launches = ["[counts]"], [",".join(fields + settings)]
    for r in records:
        key = [r[f] for f in fields]
        key += [r["carveout_percent"] or -1, caches[r["cache"]], r["cluster"] or 0]
        answers = [r["measured_blocks"], r["api_blocks"], r["api_clusters"], r["sms_used"]]
        counts.append(f"{','.join(map(str, key))}={';'.join(a or '-1' for a in answers)}")
        launches.append(",".join(r[f] for f in fields + settings))
    recording = tmp_path / "counts"
    recording.write_text("\n".join(counts))

    output = simulated("validate", text="\n".join(launches), recording=recording).stdout
    assert "confirms the prediction in each of 8,000 launches" in prose(output)
    assert "more blocks ran than the API predicts in 136 launches" in prose(output)
    assert "fewer ran in 173 launches" in prose(output)


def test_table_shows_three_figures():
    output = prose(simulated("validate", *LAUNCH).stdout)
    assert "Threads Registers Shared Predicted CUDA API Measured Verdict" in output
    assert "256 72 20,000 3 3 3 match" in output


def test_the_device_picks_the_build():
    rows = measure(EXAMPLES / "multi-arch.log")
    assert {row["arch"] for row in rows} == {"sm_90"}
    assert len({row["name"] for row in rows}) == len(rows)
    assert all(row["launch_threads"] == row["judged_threads"] for row in rows)
    assert all(row["threads"] is None for row in rows)


def test_report_json_is_a_request():
    report = simulated("report", EXAMPLES / "kernels.log", "-k", "relax_chain", "-f", "json").stdout
    assert [row["demangled"] for row in measure("-", text=report)] == [
        "relax_chain(float*, int, int)"
    ]


def test_curve_has_every_size_and_the_kernels_own():
    rows = measure("--threads", 100, "--registers", 128, "--curve")
    assert [row["launch_threads"] for row in rows] == sorted([100, *range(32, 1025, 32)])
    assert all((row["measured_blocks_per_sm"] == 0) == (row["threads"] > 512) for row in rows)
    assert len(measure(*LAUNCH, "--arch", "sm_120", "--curve")) == 1


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--sweep --curve", "choose one"),
        ("--threads 32 --seed 1", "belong to --sweep"),
        ("--sweep --random 1e9", "random is"),
        ("--threads 32 --device=-1", "device is"),
        ("--threads 32 --remote-program x", "needs --host"),
        ("no-such.log", "no-such.log"),
        ("--threads 32 --kernel x", "no kernel matches"),
    ],
)
def test_bad_usage(flags, words):
    assert words in simulated("validate", *flags.split(), status=2).stderr


def test_excluded_kernels_are_not_measured():
    rows = measure(EXAMPLES / "kernels.log", "--exclude", "attention", "--exclude", "s*")
    assert sorted(row["demangled"].split("(")[0] for row in rows) == ["histogram", "relax_chain"]
