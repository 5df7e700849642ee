"""Reporting, on recordings from a real H100."""

import csv
import json

import pytest
from support import warpfit
from validation import LAUNCH, RECORDINGS, parse_stream, prose, simulated

NAMES = ["kernels", "curve", "latency", "edges"]


def recording(name):
    return RECORDINGS / f"h100-{name}.jsonl"


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv"])
@pytest.mark.parametrize("name", NAMES)
def test_each_format_opens_again_unchanged(tmp_path, name, extension):
    saved = tmp_path / f"saved.{extension}"
    warpfit("validate", recording(name), "-o", saved)
    reopened = warpfit("validate", saved, "-f", "jsonl")
    assert parse_stream(reopened.stdout) == parse_stream(recording(name).read_text())
    assert "saved earlier" in reopened.stderr


def test_csv_rows_name_the_device(tmp_path):
    rows = list(
        csv.DictReader(warpfit("validate", recording("curve"), "-f", "csv").stdout.splitlines())
    )
    assert {(row["device"], row["driver"]) for row in rows} == {
        ("NVIDIA H100 80GB HBM3", "580.178.04")
    }
    assert [row["summary"] for row in rows] == [""] * 31 + ["complete"]


def test_text_of_the_edge_cases():
    output = prose(warpfit("validate", recording("edges")).stdout)
    assert output.startswith("NVIDIA H100 80GB HBM3 (sm_90, 132 SMs), driver 580.178.04, CUDA 13.0")
    assert "cluster_4 128 32 – 1 4 8 16 8 248 124 match" in output
    assert "The driver refused it with cudaErrorLaunchOutOfResources." in output
    assert "built for sm_120, a newer architecture" in output
    assert "| cluster_4 |" in prose(
        warpfit("validate", recording("edges"), "-f", "markdown").stdout
    )


def test_latency_text_follows_the_points():
    output = prose(warpfit("validate", recording("latency")).stdout)
    _, points, _ = parse_stream(recording("latency").read_text())
    series = [p for p in points if (p["workload"], p["operations"]) == ("memory", 4)]
    peak = max(p["throughput"] for p in series)
    warps = min(p["warps_per_sm"] for p in series if p["throughput"] >= 0.9 * peak)
    assert f"4 per thread: 90% of its peak of {int(peak + 0.5):,} GB/s from {warps} warps" in output


@pytest.mark.parametrize("extension", ["jsonl", "json", "csv"])
@pytest.mark.parametrize("n_rows", [0, 5])
def test_a_cut_stream_is_noticed(tmp_path, n_rows, extension):
    lines = recording("curve").read_text().splitlines(keepends=True)
    cut, saved = tmp_path / "cut", tmp_path / f"saved.{extension}"
    cut.write_text("".join(lines[: n_rows + 1]) + lines[n_rows + 1][:100])
    assert "incomplete" in warpfit("validate", cut, "-o", saved).stderr
    assert f"cut after {n_rows} of 32 results" in warpfit("validate", saved).stdout


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"schema": 1', '"schema": 2', "schema 2"),
        ('"device_sms": 132', '"device_sms": -1', "not described"),
        ('"expected": 32', '"expected": 3', "line 5: there are more results"),
        ('"verdict": "match"', '"verdict": "fine"', "line 2: the verdict"),
        ('"measured_blocks_per_sm": 11', '"measured_blocks_per_sm": null', "do not bear out"),
        ('"registers": 72', '"registers": -72', "registers"),
        ('"limiters": [', '"limiters": ', "line 2: malformed JSON"),
    ],
)
def test_damage_is_refused(tmp_path, old, new, words):
    damaged = tmp_path / "damaged.jsonl"
    damaged.write_text(recording("curve").read_text().replace(old, new, 1))
    assert words in warpfit("validate", damaged, status=2).stderr


@pytest.mark.parametrize("name", ["=cmd|' /C calc'!A0", "123", 'a,"b"', "\x1b[2Jx"])
def test_names_stay_text(tmp_path, name):
    saved = tmp_path / "saved.csv"
    simulated("validate", *LAUNCH, f"--name={name}", "-o", saved)
    (row,) = csv.DictReader(saved.read_text().splitlines())
    assert not row["name"].startswith("=")
    assert json.loads(warpfit("validate", saved, "-f", "json").stdout)["kernels"][0]["name"] == name
    assert "\x1b" not in warpfit("validate", saved).stdout


def test_a_saved_failure_still_fails(tmp_path):
    saved = tmp_path / "saved.csv"
    hardware = "cc,max_blocks_per_sm,max_warps_per_sm\n9.0,16,48"
    simulated("validate", "--sweep", "--random", 0, "-o", saved, status=1, row=hardware)
    output = prose(warpfit("validate", saved, status=1).stdout)
    assert "in 2 columns" in output
    assert "max_blocks_per_sm is 32 in the table, but the device reports 16." in output


def test_measuring_again_must_be_asked_for():
    assert "--again" in simulated("validate", recording("kernels"), "--device", 1, status=2).stderr
    output = simulated("validate", recording("kernels"), "--again").stdout
    assert output.startswith("Simulated GPU") and "each of 6 launches" in prose(output)
