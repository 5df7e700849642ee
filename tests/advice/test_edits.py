"""Every offered edit is pasted into its kernel, which must then compile and keep the promise."""

import functools
import json
import shutil

import pytest
from sources import GREEDY, HUNGRY, by_name, compile_source
from support import ROOT, kernels, needs, warpfit

# The qualifiers that stay, those that an edit replaces, the flags, and the edit to expect.
CASES = {
    "no_launch": ("", "", "", "__maxnreg__(96)"),
    "stated": ("", "", "--threads 256", "__launch_bounds__(256, 3)"),
    "only_tried": ("", "", "--try-threads 256", "__maxnreg__(80)"),
    "bounded": ("", "__launch_bounds__(512)", "--threads 128", "__maxnreg__(96)"),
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


def source_with(qualifiers, body=HUNGRY):
    return f'extern "C" __global__ void {qualifiers} k(float *p, int n) {body}'


def paste(folder, qualifiers, threads, body=HUNGRY):
    source = source_with(qualifiers, body)
    log = compile_source(folder, source, "new.cubin", "-arch=sm_90", "-cubin")
    assert "warning" not in log
    return kernels("report", "-", folder / "new.cubin", "--threads", threads, input=log)[0]


def prose(*args, **options):
    return " ".join(warpfit(*args, **options).stdout.split())


@needs("nvcc")
@pytest.mark.parametrize("case", CASES)
def test_a_cap_that_spills_is_shown_with_its_spills_and_not_offered(case, tmp_path):
    kept, replaced, flags, expected = CASES[case]
    compile_source(tmp_path, source_with(f"{kept} {replaced}"), "old", "-arch=sm_90", "-c")
    args = [tmp_path / "old", *flags.split()]
    (row,) = kernels("report", *args)
    steps = json.loads(warpfit("bounds", *args, "-f", "json").stdout)["steps"]
    assert (steps[1]["edit"], steps[1]["register_cap"]) == (expected, row["next_registers"])

    edited = paste(tmp_path, f"{kept} {expected}", row["judged_threads"])
    assert edited["blocks_per_sm"] >= row["next_blocks_per_sm"]
    assert edited["spill_stores"] > 0
    for key in ("registers", "spill_stores", "spill_loads"):
        assert row[f"capped_{key}"] == edited[key]
    assert (row["next_edit"], row["next_launch_bounds"], row["next_register_cap"]) == (None,) * 3
    text = prose("report", *args)
    assert f"spills {edited['spill_stores']} bytes" in text
    assert expected not in text


@needs("nvcc")
@pytest.mark.parametrize("name", ["k.cu", "k.o"])
@pytest.mark.parametrize(
    ("threads", "cap", "expected"),
    [(256, 80, "__launch_bounds__(256, 3)"), (128, 96, "__maxnreg__(96)")],
)
def test_a_cap_that_costs_nothing_is_offered(name, threads, cap, expected, tmp_path):
    source = source_with("__launch_bounds__(256, 2)", GREEDY)
    compile_source(tmp_path, source, "k.o", "-arch=sm_90", "-c")
    args = ["report", tmp_path / name, "--arch", "sm_90", "--threads", threads]
    (row,) = kernels(*args)
    assert (row["next_edit"], row["next_registers"], row["next_register_cap"]) == (
        expected,
        cap,
        cap,
    )
    text = prose(*args)
    assert f"needs {cap} registers or fewer" in text
    assert f"caps registers at {cap}" in text

    edited = paste(tmp_path, expected, threads, GREEDY)
    assert (edited["registers"], edited["spill_stores"]) == (row["capped_registers"], 0)
    assert edited["blocks_per_sm"] >= row["next_blocks_per_sm"]


@needs("nvcc")
def test_a_cap_that_cannot_be_compiled_is_not_offered(tmp_path):
    source = source_with("__launch_bounds__(256, 2)", GREEDY)
    compile_source(tmp_path, source, "k.cubin", "-arch=sm_90", "-cubin")
    compile_source(tmp_path, source, "k.o", "-arch=sm_90", "-c")
    warpfit("report", "k.o", "-o", "saved.json", cwd=tmp_path)
    no_toolkit = {"PATH": "/nonexistent"}
    for name, env in (("k.cubin", None), ("saved.json", None), ("k.o", no_toolkit)):
        (row,) = kernels("report", name, "--threads", 256, env=env, cwd=tmp_path)
        assert (row["next_registers"], row["next_edit"], row["capped_registers"]) == (
            80,
            None,
            None,
        )
    assert "warpfit bounds" in prose("report", tmp_path / "k.o", env=no_toolkit)
    assert "-lineinfo" in warpfit("bounds", tmp_path / "k.cubin", status=2).stderr


@needs("nvcc")
def test_a_binary_is_swept_on_each_architecture_with_its_own_ptx(tmp_path):
    codes = [f"-gencode=arch=compute_{cc},code=[sm_{cc},compute_{cc}]" for cc in (80, 90)]
    compile_source(
        tmp_path, source_with(""), "k.o", *codes, "-gencode=arch=compute_86,code=sm_86", "-c"
    )
    result = warpfit("bounds", tmp_path / "k.o", "--threads", 256, "-f", "json")
    assert "1 kernel left out" in result.stderr
    for arch in ("sm_80", "sm_90"):
        command = ["bounds", tmp_path / "k.cu", "--arch", arch, "--threads", 256, "-f", "json"]
        steps = [s for s in json.loads(result.stdout)["steps"] if s["target_arch"] == arch]
        assert steps == json.loads(warpfit(*command).stdout)["steps"]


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
        source = f"template <int N> __global__ void {bound} k(float *p, int n) {GREEDY}{instances}"
        compile_source(tmp_path, source, "k.o", "-arch=sm_90", "-c")

    def first_edits():
        (tmp_path / "l.csv").write_text("name,threads\nk<128>,128\nk<512>,512\n")
        return [row["next_edit"] for row in by_name(tmp_path / "k.o", tmp_path / "l.csv").values()]

    build("__launch_bounds__(N, 1)")
    assert first_edits() == [None, None]
    # Each instance could take its cap for nothing, but was not compiled under the other's.
    build("__launch_bounds__(512, 1)")
    assert first_edits() == [None, None]
    assert "another instance" in prose("report", tmp_path / "k.o", tmp_path / "l.csv")


def test_without_code_the_next_step_is_a_fact_and_no_edit():
    log = ROOT / "data" / "examples" / "kernels.log"
    assert {row["next_edit"] for row in kernels("report", log)} == {None}
    text = prose("report", log, "-k", "attention<64>")
    # 65,536 registers over 4 blocks of 128 threads.
    assert "To hold 4 (25% occupancy) needs 128 registers or fewer." in text
    assert "__maxnreg__" not in text
    assert "__maxnreg__(64)" in prose("report", log, "-k", "attention<64>", "--try-threads", 1024)


def test_no_two_findings_pull_opposite_ways():
    def advice(threads, registers):
        table = f"name,arch,threads,registers,spill_stores\nk,sm_90,{threads},{registers},64\n"
        return prose("report", input=table)

    assert "higher register cap" in advice(256, 64) and "or fewer" not in advice(256, 64)
    # 1,024 threads cannot have more than 64 registers each.
    assert "higher register cap" not in advice(1024, 64) + advice(1024, 80)


@needs("nvcc")
def test_triton_is_advised_in_its_own_terms(tmp_path):
    compile_source(tmp_path, source_with(""), "made", "-arch=sm_90", "-cubin", "-lineinfo")
    shutil.move(tmp_path / "made", tmp_path / "k.cubin")

    @functools.cache
    def report(shared):
        (tmp_path / "k.json").write_text(json.dumps({"num_warps": 4, "shared": shared}))
        return prose("report", tmp_path / "k.cubin")

    assert "96 registers or fewer" in report(0)
    assert "num_warps" in report(0)
    assert "maxnreg=96" in prose("bounds", tmp_path / "k.cubin")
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
    text = prose("report", tmp_path / "own.cu", "--arch", 90)
    assert "second argument of __launch_bounds__" in text
    assert f"ask for at most {most}." in text
    fixed = source % f"{bounds.split(',')[0]}, {most}"
    assert "ignored" not in compile_source(tmp_path, fixed, "k.o", "-arch=sm_90", "-c")
