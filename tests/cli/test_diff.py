"""What a rebuild changed."""

import csv
import io
import json

import pytest
from support import EXAMPLES, warpfit

HEADER = "name,arch,threads,registers,dynamic_smem,spill_stores\n"


@pytest.fixture
def diff(tmp_path):
    def run(old, new, *flags, status):
        (tmp_path / "old.csv").write_text(HEADER + old)
        (tmp_path / "new.csv").write_text(HEADER + new)
        return warpfit("diff", "old.csv", "new.csv", *flags, cwd=tmp_path, status=status).stdout

    return run


@pytest.mark.parametrize(
    ("old", "new", "change", "details"),
    [
        ("k,sm_90,256,41,,0", "k,sm_90,256,43,,0", "changed", "registers 41 → 43"),
        ("k,sm_90,256,48,,0", "k,sm_90,256,49,,0", "regressed", "blocks per SM 5 → 4"),
        ("k,sm_90,256,49,,0", "k,sm_90,256,48,,0", "improved", "blocks per SM 4 → 5"),
        ("k,sm_90,256,32,,0", "k,sm_90,256,32,,4", "regressed", "spill stores 0 → 4"),
        ("k,sm_90,256,64,,4", "k,sm_90,256,32,,8", "regressed", "spill stores 4 → 8"),
        ("k,sm_90,256,32,,8", "k,sm_90,256,32,,4", "improved", "spill stores 8 → 4"),
        ("k,sm_90,512,128,,0", "k,sm_90,512,129,,0", "regressed", "no longer launches"),
        # OLD's recommended 256 threads hold for both, although NEW alone would get 128.
        ("k,sm_90,,32,,0", "k,sm_90,,40,,0", "regressed", "blocks per SM 8 → 6"),
        # What only one side says of the launch holds for both.
        ("k,sm_90,128,32,100K,0", "k,sm_90,,64,,0", "changed", "registers 32 → 64"),
        # Half the blocks, of twice the size, lose nothing.
        ("k,sm_90,128,32,,0", "k,sm_90,256,32,,0", "changed", "threads 128 → 256"),
    ],
)
def test_one_kernel(diff, old, new, change, details):
    output = diff(old, new, "-f", "json", status=int(change == "regressed"))
    (entry,) = json.loads(output)["changes"]
    assert entry["change"] == change
    assert details in entry["details"]


def test_added_removed_and_records_in_another_order(diff):
    old = "gone,sm_90,,8,,\ntuned,sm_90,,32,,\ntuned,sm_90,,128,,\n"
    new = "tuned,sm_90,,128,,\ntuned,sm_90,,32,,\nfresh,sm_90,,8,,\n"
    rows = csv.DictReader(io.StringIO(diff(old, new, "-f", "csv", status=0)))
    assert [(row["name"], row["change"]) for row in rows] == [
        ("fresh", "added"),
        ("gone", "removed"),
    ]


def test_markdown_for_a_pull_request(diff):
    text = diff("a|b,sm_90,256,48,,0", "a|b,sm_90,256,49,,0", "-f", "markdown", status=1)
    assert text.startswith("**1 regression**")
    assert "| regressed | a\\|b | sm_90 | 256 | 62.5% | 50% |" in text


def test_saved_report_is_a_baseline(tmp_path):
    baseline = tmp_path / "baseline.json"
    warpfit("report", EXAMPLES / "multi-arch.log", "-o", baseline)
    result = warpfit("diff", baseline, EXAMPLES / "multi-arch.log")
    assert result.stdout == "No regressions, 24 unchanged.\n"
