"""Every offered edit is pasted into its kernel, which must then compile and keep the promise."""

import json
import shutil

import pytest
from sources import HUNGRY, by_name, compile_source
from support import ROOT, kernels, needs, warpfit

# The qualifiers that stay, those that an edit replaces, the flags, and the edit to expect.
CASES = {
    "no_launch": ("", "", "", "__maxnreg__(96)"),
    "stated": ("", "", "--threads 256", "__launch_bounds__(256, 3)"),
    "only_tried": ("", "", "--try-threads 256", "__maxnreg__(80)"),
    "bounded": ("", "__launch_bounds__(512)", "--threads 128", "__launch_bounds__(512, 2)"),
    "clustered": (
        "",
        "__launch_bounds__(256, 1, 2)",
        "--threads 256",
        "__launch_bounds__(256, 3, 2)",
    ),
    "capped": ("", "__maxnreg__(128)", "--threads 256", "__maxnreg__(80)"),
    "sized": ("__block_size__((256, 1, 1))", "", "--threads 256", "__maxnreg__(80)"),
    "fixed_cluster": ("__cluster_dims__(2)", "", "--threads 256", "__launch_bounds__(256, 3)"),
}


def source_with(qualifiers):
    return f'extern "C" __global__ void {qualifiers} k(float *p, int n) {HUNGRY}'


def paste(folder, qualifiers, threads):
    log = compile_source(folder, source_with(qualifiers), "new.cubin", "-arch=sm_90", "-cubin")
    assert "warning" not in log
    return kernels("report", folder / "new.cubin", "--threads", threads)[0]


@needs("nvcc")
@pytest.mark.parametrize("output", ["-c", "-cubin"])
@pytest.mark.parametrize("case", CASES)
def test_the_next_step(case, output, tmp_path):
    kept, replaced, flags, expected = CASES[case]
    compile_source(tmp_path, source_with(f"{kept} {replaced}"), "old", "-arch=sm_90", output)
    (row,) = kernels("report", tmp_path / "old", *flags.split())
    assert row["next_edit"] == expected
    assert (row["next_launch_bounds"] is not None) == expected.startswith("__launch_bounds__")
    assert expected in warpfit("report", tmp_path / "old", *flags.split()).stdout

    edited = paste(tmp_path, f"{kept} {expected}", row["judged_threads"])
    assert edited["registers"] <= row["next_register_cap"]
    assert edited["blocks_per_sm"] >= row["next_blocks_per_sm"]
    assert (edited["max_threads"] or 1024) >= (row["max_threads"] or row["judged_threads"])


@needs("nvcc")
@pytest.mark.parametrize("case", ["no_launch", "bounded", "capped", "sized"])
def test_each_step_of_a_sweep_is_what_its_edit_compiles_to(case, tmp_path):
    kept, replaced, flags, _ = CASES[case]
    (tmp_path / "own.cu").write_text(source_with(f"{kept} {replaced}"))
    command = ["bounds", tmp_path / "own.cu", "--arch", 90, "-f", "json", *flags.split()]
    steps = json.loads(warpfit(*command).stdout)["steps"]
    assert len(steps) > 3
    for step in steps[1:3]:
        edited = paste(tmp_path, f"{kept} {step['edit']}", step["threads"])
        assert [edited[key] for key in ("registers", "blocks_per_sm")] == [
            step["registers"],
            step["blocks_per_sm"],
        ]


@needs("nvcc")
def test_a_sweep_starts_from_the_bound_and_counts_spills_to_shared_memory(tmp_path):
    pragma = r'{ asm volatile(".pragma \"enable_smem_spilling\";");'
    source = source_with("__launch_bounds__(256)").replace("{", pragma, 1)
    (tmp_path / "own.cu").write_text(source)
    flags = ["--arch", 86, "--dynamic-smem", "16K"]
    steps = json.loads(warpfit("bounds", tmp_path / "own.cu", "-f", "json", *flags).stdout)["steps"]
    (step,) = (step for step in steps if step["edit"] == "__launch_bounds__(256, 4)")

    (tmp_path / "new.cu").write_text(source.replace("(256)", "(256, 4)"))
    (edited,) = kernels("report", tmp_path / "new.cu", "--threads", 256, *flags)
    assert step["static_smem"] == edited["static_smem"] > 0
    assert step["blocks_per_sm"] == edited["blocks_per_sm"] < 4
    assert not any(step["free"] for step in steps)


@needs("nvcc")
def test_an_edit_to_a_template_suits_every_instance(tmp_path):
    def build(bound):
        instances = "".join(f"template __global__ void k<{n}>(float *, int);" for n in (128, 512))
        source = f"template <int N> __global__ void {bound} k(float *p, int n) {HUNGRY}{instances}"
        compile_source(tmp_path, source, "k.o", "-arch=sm_90", "-c")

    (tmp_path / "l.csv").write_text("name,threads\nk<128>,128\nk<512>,512\n")
    build("")
    rows = by_name(tmp_path / "k.o", tmp_path / "l.csv")
    assert rows["k<128>"]["next_edit"] == "__maxnreg__(96)"
    assert rows["k<512>"]["next_edit"] == "__launch_bounds__(512, 2)"

    build("__launch_bounds__(N)")
    rows = by_name(tmp_path / "k.o", tmp_path / "l.csv")
    assert [row["next_edit"] for row in rows.values()] == [None, None]


def test_a_log_alone_gets_no_launch_bounds():
    log = ROOT / "data" / "examples" / "kernels.log"
    edits = {row["next_edit"] for row in kernels("report", log)} - {None}
    assert edits
    assert all(edit.startswith("__maxnreg__(") for edit in edits)


@needs("nvcc")
def test_triton_is_advised_in_its_own_terms(tmp_path):
    compile_source(tmp_path, source_with(""), "made", "-arch=sm_90", "-cubin")
    shutil.move(tmp_path / "made", tmp_path / "k.cubin")

    def report(shared):
        (tmp_path / "k.json").write_text(json.dumps({"num_warps": 4, "shared": shared}))
        return " ".join(warpfit("report", tmp_path / "k.cubin").stdout.split())

    assert "maxnreg=96" in report(0)
    assert "num_warps" in report(0)
    assert "num_stages" in report(100_000)
    assert "num_stages" in report(300_000)
    for shared in (0, 100_000):
        assert "__" not in report(shared)
        assert "cudaFuncSetAttribute" not in report(shared)


@needs("nvcc")
@pytest.mark.parametrize(("bounds", "most"), [("1024, 3", 2), ("32, 40", 32)])
def test_ignored_minimum_blocks_are_explained(bounds, most, tmp_path):
    source = "__global__ void __launch_bounds__(%s) k(float *p) { *p = 1; }"
    (tmp_path / "own.cu").write_text(source % bounds)
    text = " ".join(warpfit("report", tmp_path / "own.cu", "--arch", 90).stdout.split())
    assert "second argument of __launch_bounds__" in text
    assert f"ask for at most {most}." in text
    fixed = source % f"{bounds.split(',')[0]}, {most}"
    assert "ignored" not in compile_source(tmp_path, fixed, "k.o", "-arch=sm_90", "-c")
