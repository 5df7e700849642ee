"""diff of two traces."""

import json

import pytest
from support import EXAMPLES, warpfit


def write_trace(path, *rows):
    common = {"name": "k", "arch": "sm_90", "gpu_arch": "sm_90", "sm_count": 132, "threads": 256}
    common |= {"registers": 32, "grid_shape": "9000", "launches": 100, "stddev_ns": 0}
    rows = [common | row for row in rows]
    for row in rows:
        row["time_ns"] = row["median_ns"] * row["launches"]
    path.write_text(json.dumps({"schema": 1, "kernels": rows}))
    return path


def compare(tmp_path, old, new, *flags, status):
    paths = write_trace(tmp_path / "old.json", *old), write_trace(tmp_path / "new.json", *new)
    return json.loads(warpfit("diff", *paths, "-f", "json", *flags, status=status).stdout)


@pytest.mark.parametrize(
    ("new", "limit", "verdict", "status"),
    [
        ({"median_ns": 111_000}, 10, "slower", 1),
        ({"median_ns": 109_000}, 10, "slower", 0),
        ({"median_ns": 102_000}, 0, "within noise", 0),
        ({"median_ns": 111_000, "stddev_ns": 50_000}, 10, "within noise", 0),
        ({"median_ns": 100_000, "launches": 900}, 0, "within noise", 0),
        ({"median_ns": 80_000}, 0, "faster", 0),
    ],
)
def test_a_slowdown_must_exceed_the_limit_and_the_noise(new, limit, verdict, status, tmp_path):
    result = compare(
        tmp_path, [{"median_ns": 100_000}], [new], "--max-slowdown", limit, status=status
    )
    (change,) = result["changes"]
    assert change["time_verdict"] == verdict
    assert change["time_change_percent"] == pytest.approx(new["median_ns"] / 1000 - 100)
    assert [violation["check"] for violation in result["violations"]] == ["slowdown"] * status


def test_time_is_no_gate_unless_asked(tmp_path):
    result = compare(tmp_path, [{"median_ns": 100_000}], [{"median_ns": 900_000}], status=0)
    assert result["changes"][0]["time_verdict"] == "slower"


@pytest.mark.parametrize(
    ("time_ns", "kind", "status"), [(80_000, "improved", 0), (100_000, "regressed", 1)]
)
def test_lost_occupancy_passes_only_if_it_is_faster(time_ns, kind, status, tmp_path):
    new = [{"median_ns": time_ns, "registers": 128}]
    assert (
        compare(tmp_path, [{"median_ns": 100_000}], new, status=status)["changes"][0]["change"]
        == kind
    )


def test_configurations_pair_by_their_grids_in_any_order(tmp_path):
    rows = [{"median_ns": 1_000_000}, {"median_ns": 10_000, "grid_shape": "90"}]
    (change,) = compare(tmp_path, rows, rows[::-1], status=0)["changes"]
    assert (change["change"], change["new_mean_ns"]) == ("unchanged", 505_000)


def test_a_policy_can_waive_a_slowdown(tmp_path):
    (policy := tmp_path / "policy.csv").write_text(
        "name,waive,reason\nk,slowdown,It does more now\n"
    )
    flags = ("--max-slowdown", "5%", "--policy", policy)
    result = compare(tmp_path, [{"median_ns": 100_000}], [{"median_ns": 200_000}], *flags, status=0)
    assert result["violations"][0]["waiver"] == "It does more now"


def test_the_gate_fails_without_times():
    log = EXAMPLES / "kernels.log"
    assert "takes two traces" in warpfit("diff", log, log, "--max-slowdown", 5, status=1).stderr
