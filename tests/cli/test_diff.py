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
        ("k,sm_90,1024,128,,0", "k,sm_90,1024,64,,80", "improved", "launches now"),
        ("k,sm_90,256,64,,4", "k,sm_90,256,32,,8", "regressed", "spill stores 4 → 8"),
        ("k,sm_90,256,32,,8", "k,sm_90,256,32,,4", "improved", "spill stores 8 → 4"),
        ("k,sm_90,512,128,,0", "k,sm_90,512,129,,0", "regressed", "no longer launches"),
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


ANONYMOUS = "_ZN37_GLOBAL__N__{}_4_n_cu_{}1kEPf"
STATIC = "__nv_static_25__{}_4_n_cu_{}__Z1kPf"


@pytest.mark.parametrize(
    ("old", "new", "has_new_parameters"),
    [
        ("_Z1kPf", "_Z1kPfi", True),
        ("k", "_Z1kPf", True),
        ("_ZN1n1kILi4EEEvPf", "_ZN1n1kILi4EEEvPKf", True),
        ("_Z1kPf", "_ZN12_GLOBAL__N_11kEPf", False),
        (ANONYMOUS.format("1" * 9, "2" * 8), ANONYMOUS.format("3" * 9, "4" * 8), False),
        (STATIC.format("1" * 8, "2" * 8), STATIC.format("3" * 8, "4" * 8), False),
        ("_INTERNAL_11_n_cu_22::k(float*)", "_INTERNAL_33_n_cu_44::k(float*)", False),
    ],
)
def test_a_kernel_is_paired_through_a_change_of_its_name(diff, old, new, has_new_parameters):
    output = diff(f"{old},sm_90,256,32,,0", f"{new},sm_90,256,32,,928", "-f", "json", status=1)
    (entry,) = json.loads(output)["changes"]
    assert (entry["change"], entry["old_name"], entry["name"]) == ("regressed", old, new)
    assert ("new parameters" in entry["details"]) == has_new_parameters


def test_an_overload_that_stays_keeps_its_partner(diff):
    old = "_Z1kPf,sm_90,256,32,,0\n_Z1kPd,sm_90,256,128,,0\n"
    new = "_Z1kPdi,sm_90,256,128,,0\n_Z1kPf,sm_90,256,32,,0\n"
    assert diff(old, new, status=0).startswith("No regressions, 1 changed, 1 unchanged.")


@pytest.mark.parametrize("new", ["_ZN1n1kILi4EEEvPf,sm_90", "_Z1kILi4EEvPf,sm_80"])
def test_comparing_nothing_is_no_pass(diff, new):
    output = diff("_Z1kILi4EEvPf,sm_90,256,32,,0", f"{new},256,32,,0", status=1)
    assert output.startswith("Nothing compared, 1 added, 1 removed.")


def test_a_change_without_an_architecture_is_no_pass(diff):
    diff("k,,256,32,,0", "k,,256,32,,0", status=0)
    assert "no occupancy to compare" in diff(
        "k,,256,32,,0", "k,,256,255,,0", "-f", "json", status=1
    )


def test_require_all(diff):
    old, new = "a,sm_90,,32,,\nb,sm_90,,32,,\n", "a,sm_90,,32,,\n"
    diff(old, new, status=0)
    diff(new, old, "--require-all", status=0)
    assert "b on sm_90: It is not in" in diff(old, new, "--require-all", "-f", "markdown", status=1)


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        # Registers, stack, bytes of spills, and instructions of them.
        ("128,0,,", "32,104,,", "regressed"),
        ("128,64,,", "32,104,,", "regressed"),
        ("128,64,0,", "32,104,0,", "changed"),
        ("128,64,,0", "32,104,,0", "changed"),
        ("128,64,,", "32,64,,", "improved"),
        ("32,64,,10", "32,64,,12", "regressed"),
        ("32,64,0,", "32,104,,12", "regressed"),
        ("32,64,40,", "32,104,,12", "regressed"),
        ("32,104,,12", "32,0,0,", "improved"),
    ],
)
def test_a_grown_frame_is_never_an_improvement(tmp_path, old, new, change):
    header = "name,arch,threads,registers,stack,spill_stores,spill_instructions\nk,sm_90,256,"
    (tmp_path / "old.csv").write_text(header + old + "\n")
    (tmp_path / "new.csv").write_text(header + new + "\n")
    command = ("diff", "old.csv", "new.csv", "-f", "json")
    output = warpfit(*command, cwd=tmp_path, status=int(change == "regressed")).stdout
    (entry,) = json.loads(output)["changes"]
    assert (entry["change"], entry["new_stack"]) == (change, int(new.split(",")[1]))


def test_a_launch_table_holds_for_both_sides(diff, tmp_path):
    # At 1,024 threads, 65 registers do not fit; the shared memory hides any other loss.
    old, new = "k,sm_90,,64,200K,0", "k,sm_90,,65,200K,0"
    (tmp_path / "small.csv").write_text("name,threads\nk,128\n")
    (tmp_path / "large.csv").write_text("name,threads\nk*,1024\n")
    diff(old, new, "small.csv", status=0)
    assert "no longer launches" in diff(old, new, "large.csv", status=1)
    diff(old, new, "old.csv", status=2)


def blocks_on_sm_90(registers, threads):
    """Four schedulers have 16,384 registers each, which go to warps in units of 256."""
    warps = min(16384 // (-(-registers // 8) * 256) * 4, 64)
    return min(warps // (threads // 32), 32)


@pytest.mark.parametrize(("old", "new"), [(32, 40), (56, 64), (64, 72), (129, 168), (168, 200)])
def test_without_a_launch_every_block_size_is_compared(diff, old, new):
    sizes = range(32, 1025, 32)
    worse = [n for n in sizes if blocks_on_sm_90(new, n) < blocks_on_sm_90(old, n)]
    output = diff(f"k,sm_90,,{old},,0", f"k,sm_90,,{new},,0", "-f", "json", status=int(bool(worse)))
    (entry,) = json.loads(output)["changes"]
    assert entry["worse_at_threads"] == worse
    assert not worse or entry["new_blocks_per_sm"] < entry["old_blocks_per_sm"]


def test_a_loss_away_from_the_usual_size_is_found_unless_the_launch_rules_it_out(diff):
    # Both hold 4 blocks of 256 threads, but 36 warps become 32.
    old, new = "k,sm_90,,56,,0", "k,sm_90,,64,,0"
    assert "worse at 64–224, 288, 352–384 and 544–576 threads" in diff(old, new, status=1)
    diff(old, new, "--threads", 256, status=0)
    assert "no longer launches at 928–1024" in diff(new, "k,sm_90,,72,,0", status=1)


def pairs(output):
    return {(entry["old_name"], entry["name"]) for entry in json.loads(output)["changes"]}


def test_an_instance_is_paired_with_the_one_that_took_its_place(diff):
    old, new = "void k<4>(),sm_90,,64,,0", "void k<8>(),sm_90,,64,,900"
    text = diff(old, new, status=1)
    assert text.startswith("1 regression.") and "was k<4>, spill stores 0 → 900" in text
    same = new.replace("900", "0")
    diff(old, same, status=0)
    diff(old, same, "--require-all", status=1)


def test_instances_are_paired_only_where_that_is_unambiguous(diff):
    def rows(*arguments):
        return "".join(f'"void k<{text}>()",sm_90,256,32,,0\n' for text in arguments)

    output = diff(rows("4, int", "4, half"), rows("8, half", "8, int"), "-f", "json", status=0)
    assert pairs(output) == {(f"void k<4, {t}>()", f"void k<8, {t}>()") for t in ("int", "half")}
    assert "2 added, 2 removed" in diff(rows(0, 1, 2), rows(0, 3, 4), status=0)


def test_the_launch_of_one_instance_is_not_lent_to_another(diff):
    old, new = "void k<16>(),sm_90,256,56,,0", "void k<32>(),sm_90,,64,,0"
    assert "worse at" in diff(old, new, status=1)


@pytest.mark.parametrize(
    ("row", "status", "details"),
    [
        ("fresh,sm_90,256,32,,8", 1, "spills 8 bytes"),
        ("fresh,sm_90,1024,128,,0", 1, "cannot launch"),
        ("fresh,sm_90,,128,,0", 0, "cannot launch above 512 threads"),
    ],
)
def test_a_new_kernel_in_trouble_is_never_passed_in_silence(diff, row, status, details):
    old = "k,sm_90,256,32,,0\n"
    text = diff(old, old + row, status=status)
    assert details in text and text.startswith("1 regression" if status else "No regressions")


@pytest.mark.parametrize("allowance", ["spills,", "regression,", ",no"])
def test_a_policy_may_let_a_new_kernel_spill(diff, tmp_path, allowance):
    (tmp_path / "policy.csv").write_text(f"name,waive,no_spills,reason\nfresh,{allowance},Timed.\n")
    old = "k,sm_90,256,32,,0\n"
    assert "1 waived" in diff(
        old, old + "fresh,sm_90,256,32,,8", "--policy", "policy.csv", status=0
    )
