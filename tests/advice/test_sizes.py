"""Which block size is named, and on what basis."""

import csv
import json
import re
import subprocess

import pytest
from sources import by_name, compile_source
from support import kernels, needs, warpfit

NO_TOOLKIT = {"PATH": "/nonexistent"}
SOURCE = """
#define I (blockIdx.x * blockDim.x + threadIdx.x)
template <int N> __global__ void __launch_bounds__(N) mirror(float *p) {
  __shared__ float s[N];
  s[threadIdx.x] = p[blockIdx.x * N + threadIdx.x];
  __syncthreads();
  p[blockIdx.x * N + threadIdx.x] = s[N - 1 - threadIdx.x];
}
template __global__ void mirror<192>(float *);
template __global__ void mirror<384>(float *);
template __global__ void mirror<1024>(float *);
__global__ void by_row(float *p, int n) { for (int i = threadIdx.x; i < n; i += 32) p[i]++; }
__global__ void checked(float *p, int n) { if (I < n) p[I]++; }
__global__ void unchecked(float *p) { p[I]++; }
__global__ void lanes(float *p, int n) { if (I < n) p[I] = __shfl_down_sync(~0u, p[I], 1); }
__global__ void planes(float *p, int n) { if (I < n) p[threadIdx.y * n + I]++; }
__global__ void leader(float *p) { if (threadIdx.x == 0) p[blockIdx.x] = blockDim.x; }
"""
FREEDOM = {
    **dict.fromkeys(["mirror<192>", "mirror<384>", "mirror<1024>", "by_row"], "fixed"),
    **dict.fromkeys(["checked", "unchecked", "lanes", "planes"], "free"),
    "leader": "unknown",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sizes")
    (folder / "k.log").write_text(compile_source(folder, SOURCE, "k.o", "-arch=sm_90", "-c"))
    compile_source(folder, SOURCE, "k.ptx", "-arch=sm_90", "-ptx")
    compile_source(folder, SOURCE, "k.cubin", "-arch=sm_90", "-cubin")
    compile_source(folder, SOURCE, "lines.cubin", "-arch=sm_90", "-cubin", "-lineinfo")
    return folder


def freedoms(rows):
    return {name: row["block_freedom"] for name, row in rows.items()}


def advice(row):
    return row["recommended_threads"], row["size_basis"]


@needs("nvcc")
@pytest.mark.parametrize(
    ("name", "env"),
    [("k.cu", None), ("k.ptx", None)] + [(n, NO_TOOLKIT) for n in ("k.ptx", "k.o", "lines.cubin")],
)
def test_every_input_with_ptx_gives_the_same_verdicts(built, name, env):
    rows = by_name(built / name, "--arch", "sm_90", env=env)
    assert freedoms(rows) == FREEDOM
    assert all(row["block_freedom_reason"].endswith(".") for row in rows.values())
    for size in (192, 384, 1024):
        row = rows[f"mirror<{size}>"]
        assert advice(row) == (size, "bound")
        assert (row["shortlist"], row["recommended_shape_2d"]) == ([size], None)
    assert (rows["by_row"]["size_basis"], rows["checked"]["size_basis"]) == ("assumed", "free")


@needs("nvcc")
def test_ptx_without_ptxas_passes_no_check(built):
    result = warpfit("report", built / "k.ptx", "--check", env=NO_TOOLKIT, status=1)
    assert "registers and static shared memory are not known" in result.stderr


@needs("nvcc")
def test_without_ptx_barriers_keep_the_size_and_nothing_is_proved(built):
    rows = by_name(built / "k.cubin")
    assert set(freedoms(rows).values()) == {"unknown"}
    assert advice(rows["mirror<384>"]) == (384, "bound")
    assert advice(rows["checked"]) == (256, "assumed")

    rows = by_name(built / "k.log", "--threads", 192)
    assert advice(rows["mirror<192>"]) == (192, "stated")
    assert advice(rows["checked"]) == (256, "assumed")
    assert "if the kernel works at any size" in " ".join(
        warpfit("report", built / "k.log", "-k", "checked").stdout.split()
    )


@needs("nvcc")
@pytest.mark.parametrize(
    ("name", "flags", "expected"),
    [
        ("by_row", "--threads 32", (32, "stated", None)),
        ("leader", "--threads 100", (100, "stated", None)),
        ("mirror<192>", "--threads 256", (192, "bound", None)),
        ("checked", "--threads 100", (256, "free", None)),
        ("unchecked", "--threads 64", (64, "free", None)),
        ("unchecked", "--threads 64 --grid-shape 4096", (256, "free", None)),
        ("unchecked", "--threads 96 --grid-shape 1001", (224, "free", None)),
        ("unchecked", "--threads 100", (100, "stated", None)),
        ("lanes", "--threads 64", (256, "free", None)),
        ("lanes", "--threads 48", (48, "stated", None)),
        ("planes", "--threads 32x4", (256, "free", "64x4")),
        ("planes", "--threads 128", (128, "stated", None)),
        ("planes", "", (256, "assumed", None)),
    ],
)
def test_the_rule(built, name, flags, expected):
    (row,) = kernels("report", built / "k.o", "--kernel", name, *flags.split())
    assert (*advice(row), row["recommended_shape_2d"]) == expected


@needs("nvcc")
def test_ptx_for_another_architecture_proves_nothing(tmp_path):
    source = """__global__ void k(float *p) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
    #if __CUDA_ARCH__ < 900
      i = blockIdx.x * 128 + threadIdx.x;
    #endif
      p[i]++; }"""
    codes = [
        "-gencode=arch=compute_80,code=sm_80",
        "-gencode=arch=compute_90,code=[sm_90,compute_90]",
    ]
    for flags, older in (([], "unknown"), (["-lineinfo"], "fixed")):
        compile_source(tmp_path, source, "k.o", "-c", *codes, *flags)
        rows = kernels("report", tmp_path / "k.o")
        assert {r["arch"]: r["block_freedom"] for r in rows} == {"sm_80": older, "sm_90": "free"}


@needs("nvcc")
def test_a_call_out_of_sight_proves_nothing(tmp_path):
    source = """extern __device__ int helper();
    __global__ void k(int *p) { p[blockIdx.x * blockDim.x + threadIdx.x] = helper(); }"""
    compile_source(tmp_path, source, "k.o", "-arch=sm_90", "-dc")
    (row,) = kernels("report", tmp_path / "k.o")
    assert row["block_freedom"] == "unknown"
    assert "calls a function" in row["block_freedom_reason"]


@needs("nvcc")
def test_the_header_keeps_sizes_and_counts_its_guesses(built):
    result = warpfit("report", built / "k.o", "--format", "header")
    macros = dict(re.findall(r"#define WARPFIT_(\w+)_THREADS (.*)", result.stdout))
    assert [macros[f"MIRROR_{size}"] for size in (192, 384, 1024)] == ["192", "384", "1024"]
    assert {name for name, text in macros.items() if "assumed" in text} == {
        "BY_ROW",
        "PLANES",
        "LEADER",
    }
    assert "3 of 9 block sizes are assumed" in result.stderr


@needs("nvcc")
def test_people_see_no_number_for_a_size_that_is_only_written_in_the_code(built):
    text = warpfit("report", built / "k.o").stdout
    assert re.search(r"^by_row .* –  written for one size$", text, re.MULTILINE)
    assert re.search(r"^leader .* 256  guess$", text, re.MULTILINE)
    assert "--format launches" in text


@needs("nvcc")
def test_a_launch_table_is_written_filled_in_and_read(built, tmp_path):
    table = tmp_path / "launches.csv"
    warpfit("report", built / "k.o", "--format", "launches", "-o", table)
    rows = list(csv.DictReader(table.open()))
    assert (len(rows), {row["threads"] for row in rows}) == (len(FREEDOM), {""})
    with table.open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows({**r, "threads": 32} if "by_row" in r["name"] else r for r in rows)

    assert warpfit("report", built / "k.o", table).stderr == ""
    rows = by_name(built / "k.o", table)
    assert advice(rows["by_row"]) == (32, "stated")
    assert rows["leader"]["size_basis"] == "assumed"


@needs("nvcc")
@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_tried_size_never_becomes_advice_even_when_saved(built, tmp_path, form):
    saved = tmp_path / f"saved.{form}"
    (tmp_path / "l.csv").write_text("name,threads\nby_row,32\n")
    warpfit("report", built / "k.o", tmp_path / "l.csv", "--try-threads", 128, "-o", saved)
    rows = by_name(saved)
    assert freedoms(rows) == FREEDOM
    assert {row["judged_threads"] for row in rows.values()} == {128}
    assert advice(rows["by_row"]) == (32, "stated")
    assert advice(rows["leader"]) == (256, "assumed")


def test_kept_sizes_that_differ_give_no_single_macro():
    table = "name,arch,registers,barriers,max_threads\nk,sm_80,32,1,128\nk,sm_90,32,1,256\n"
    header = warpfit("report", "--format", "header", input=table).stdout
    assert "#define WARPFIT_K_THREADS " not in header
    assert re.findall(r"K_THREADS_SM(\d+) (\d+)", header) == [("80", "128"), ("90", "256")]


def test_a_kept_size_that_cannot_launch_gets_no_other():
    table = "name,arch,registers,barriers,threads\nk,sm_90,128,1,1024\n"
    (row,) = kernels("report", input=table)
    assert advice(row) == (None, None)


def test_a_fact_from_a_later_version_withdraws_the_proof():
    saved = json.loads(warpfit("calc", "--arch", 90, "--registers", 32, "-f", "json").stdout)
    for facts, freedom in (("ptx free_x", "free"), ("ptx free_x even_only", "unknown")):
        saved["kernels"][0]["code_facts"] = facts
        assert kernels("report", input=json.dumps(saved))[0]["block_freedom"] == freedom


@needs("nvcc", "fatbinary")
def test_much_ptx_is_read_only_on_demand(built, tmp_path):
    padding = "".join(f".global .u32 unused_variable_number_{i};\n" for i in range(800_000))
    (tmp_path / "large.ptx").write_text((built / "k.ptx").read_text() + padding)
    images = [f"kind=elf,sm=90,file={built / 'k.cubin'}", "kind=ptx,sm=90,file=large.ptx"]
    command = ["fatbinary", "--create=large.fatbin", *(f"--image3={image}" for image in images)]
    subprocess.run(command, cwd=tmp_path, check=True)
    large = tmp_path / "large.fatbin"

    rows = by_name(large)
    assert set(freedoms(rows).values()) == {"unknown"}
    assert advice(rows["mirror<192>"]) == (192, "bound")
    assert "--read-code" in warpfit("report", large).stdout
    assert freedoms(by_name(large, "--read-code")) == FREEDOM
    assert freedoms(by_name(large, "--kernel", "checked")) == {"checked": "free"}
    assert "CHECKED_THREADS_SM90 256 /* free" in warpfit("report", large, "-f", "header").stdout


# Whether the grid may have another total, and the body of a loop over i.
LOOPS = {
    "plain": (True, "p[i] *= 2;"),
    "nested": (True, "float s = 0; for (int k = 0; k < n; k++) s += p[k]; p[n + i] = s;"),
    "branching": (True, "if (p[i] > 0) p[i + n] = sinf(p[i]);"),
    "first_place": (False, "p[i] = I;"),
    "own_cell": (False, "p[n + I] += p[i];"),
    "own_branch": (False, "if (I & 1) p[i] = sinf(p[i]);"),
    "total": (False, "p[i] /= gridDim.x * blockDim.x;"),
    "past_total": (False, "p[i] = gridDim.x * blockDim.x + 5;"),
    "argument": (False, "p[i] = twice(I + n * i);"),
    "callee": (False, "p[i] = place();"),
    "counter": (False, "p[i] = turns++;"),
    "generator": (False, "turns = turns * 1664525 + 1; p[i] = turns;"),
}


@needs("nvcc")
@pytest.mark.parametrize("index", ["int", "size_t"])
def test_a_grid_stride_loop_allows_another_total_only_if_its_turns_are_apart(index, tmp_path):
    head = f"unsigned turns = 0; for ({index} i = I; i < n; i += gridDim.x * blockDim.x)"
    lines = [
        "#define I (blockIdx.x * blockDim.x + threadIdx.x)",
        "__device__ __noinline__ int twice(int v) { return 2 * v; }",
        "__device__ __noinline__ int place() { return I; }",
    ]
    for name, (_, body) in LOOPS.items():
        lines.append(f"__global__ void {name}(float *p, int n) {{ {head} {{ {body} }} }}")
    compile_source(tmp_path, "\n".join(lines), "k.o", "-arch=sm_90", "-c")
    rows = by_name(tmp_path / "k.o")
    assert set(freedoms(rows).values()) == {"free"}
    for fact in ("grid_stride", "bounds_check"):
        found = {name: fact in row["code_facts"] for name, row in rows.items()}
        assert found == {name: may_grow for name, (may_grow, _) in LOOPS.items()}
