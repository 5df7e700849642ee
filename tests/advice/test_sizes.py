"""Which block size is named, and on what basis."""

import csv
import itertools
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
__global__ void image(float *p, int n) {
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (I < n && y < n) p[y * n + I]++;
}
__global__ void leader(float *p) { if (threadIdx.x == 0) p[blockIdx.x] = blockDim.x; }
"""
FREEDOM = {
    **dict.fromkeys(["mirror<192>", "mirror<384>", "mirror<1024>", "by_row"], "fixed"),
    **dict.fromkeys(["checked", "unchecked", "lanes", "planes", "image"], "free"),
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
    assert (advice(rows["by_row"]), advice(rows["checked"])) == ((None, None), (256, "free"))
    assert {row["threads_if_any_size"] for row in rows.values()} == {None}


@needs("nvcc")
def test_ptx_without_ptxas_passes_no_check(built):
    result = warpfit("report", built / "k.ptx", "--check", env=NO_TOOLKIT, status=1)
    assert "registers and static shared memory are not known" in result.stderr


@needs("nvcc")
def test_without_ptx_barriers_keep_the_size_and_nothing_is_proved(built):
    rows = by_name(built / "k.cubin")
    assert set(freedoms(rows).values()) == {"unknown"}
    assert advice(rows["mirror<384>"]) == (384, "bound")
    assert advice(rows["checked"]) == (None, "assumed")
    assert rows["checked"]["threads_if_any_size"] == 256
    assert (rows["checked"]["shortlist"], rows["checked"]["safe_threads"]) == ([], None)

    rows = by_name(built / "k.log", "--threads", 192)
    assert advice(rows["mirror<192>"]) == advice(rows["checked"]) == (192, "stated")
    assert [rows[name]["threads_if_any_size"] for name in ("mirror<192>", "checked")] == [None, 256]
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
        ("checked", "--threads 100", (100, "stated", None)),
        ("checked", "--threads 100 --grid-shape 6400", (256, "free", None)),
        ("checked", "--threads 100 --total-threads 639901", (256, "free", None)),
        ("checked", "--threads 100 --grid-shape 6401", (100, "stated", None)),
        ("checked", "--threads 48 --grid-shape 200002", (96, "free", None)),
        ("checked", "--threads 48 --grid-shape 5x25600", (48, "stated", None)),
        # Only 32 divides this total, and that would halve the resident threads.
        ("checked", "--threads 976 --grid-shape 2018", (976, "stated", None)),
        ("checked", "--threads 100 --any-size checked", (256, "vouched", None)),
        ("checked", "--threads 1 --grid-shape 1 --any-size checked", (1, "stated", None)),
        ("checked", "--threads 8 --grid-shape 4", (8, "stated", None)),
        ("leader", "--any-size lead*", (256, "vouched", None)),
        ("leader", "--threads 8x8 --any-size leader", (256, "vouched", "32x8")),
        ("leader", "--threads 8x8", (64, "stated", "8x8")),
        ("mirror<192>", "--any-size *", (128, "vouched", None)),
        ("image", "", (256, "free", "32x8")),
        ("image", "--threads 64", (64, "stated", None)),
        ("image", "--threads 8x8 --grid-shape 512x512", (256, "free", "32x8")),
        ("image", "--threads 8x8 --grid-shape 510x512", (256, "free", "16x16")),
        ("image", "--threads 10x10 --grid-shape 301x301", (100, "stated", "10x10")),
        ("image", "--threads 4x25 --grid-shape 3x40000", (100, "stated", "4x25")),
        ("unchecked", "--threads 64", (64, "free", None)),
        ("unchecked", "--threads 64 --grid-shape 4096", (256, "free", None)),
        ("unchecked", "--threads 96 --grid-shape 1001", (96, "free", None)),
        ("unchecked", "--threads 100", (100, "stated", None)),
        ("lanes", "--threads 64 --grid-shape 4096", (256, "free", None)),
        ("lanes", "--threads 48", (48, "stated", None)),
        ("planes", "--threads 32x4 --grid-shape 4096", (256, "free", "64x4")),
        ("planes", "--threads 128", (128, "stated", None)),
        ("planes", "", (None, None, None)),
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
def test_the_header_has_a_size_only_on_evidence_and_a_limit_for_every_kernel(built):
    def header(*args):
        result = warpfit("report", *args, "--format", "header", cwd=built)
        return dict(re.findall(r"#define WARPFIT_(\w+) (\d+)", result.stdout)), result.stderr

    def having(macros, suffix):
        return {name.removesuffix(suffix) for name in macros if name.endswith(suffix)}

    everyone = {re.sub(r"<(\d+)>", r"_\1", name).upper() for name in FREEDOM}
    mirrors = {name for name in everyone if "MIRROR" in name}

    macros, note = header("k.o")
    assert [macros[f"MIRROR_{size}_THREADS"] for size in (192, 384)] == ["192", "384"]
    assert having(macros, "_THREADS_SM90") == everyone - {"BY_ROW", "PLANES", "LEADER"}
    assert having(macros, "_MAX_THREADS") == everyone
    assert having(macros, "_IF_ANY_SIZE") == set()
    assert [macros[f"IMAGE_BLOCK_{axis}"] for axis in "XYZ"] == ["32", "8", "1"]
    assert (macros["MIRROR_192_MAX_THREADS"], macros["LEADER_MAX_THREADS"]) == ("192", "1024")
    assert "3 of 10 kernels" in note and "--any-size" in note

    macros, _ = header("k.log")
    assert having(macros, "_THREADS") == {f"{name}_MAX" for name in everyone}
    assert having(macros, "_THREADS_IF_ANY_SIZE") == everyone - mirrors

    macros, note = header("k.log", "--any-size", "checked", "--any-size", "nothing")
    assert having(macros, "_THREADS_SM90") == {"CHECKED"}
    assert "no kernel matches “nothing”" in note


def test_a_size_known_on_one_architecture_is_not_given_for_the_others():
    table = "name,arch,registers,barriers,threads\nk,sm_80,128,1,\nk,sm_90,32,1,16x8\n"
    header = warpfit("report", "--format", "header", input=table).stdout
    assert dict(re.findall(r"#define WARPFIT_K_(\S+) (\S+)", header)) == {
        "THREADS_SM90": "128",
        "BLOCK_X_SM90": "16",
        "BLOCK_Y_SM90": "8",
        "BLOCK_Z_SM90": "1",
        "MAX_THREADS": "512",
    }


@needs("nvcc")
@pytest.mark.parametrize(("grids", "expected"), [((4096, 4098), "64"), ((3, 5), "32")])
def test_one_size_divides_the_total_of_every_launch(built, tmp_path, grids, expected):
    rows = "".join(f"_Z7checkedPfi,sm_90,32,{grid},1,1000\n" for grid in grids)
    (row,) = kernels("report", built / "k.o", "--kernel", "checked")
    rows = rows.replace("\n", f",{row['registers']}\n")
    (tmp_path / "l.csv").write_text(
        "name,arch,threads,grid_shape,launches,time_ns,registers\n" + rows
    )
    header = warpfit("report", built / "k.o", tmp_path / "l.csv", "-f", "header").stdout
    assert re.findall(r"WARPFIT_CHECKED_THREADS (\d+)", header) == [expected]


@needs("nvcc")
def test_people_see_no_recommendation_without_evidence(built):
    text = warpfit("report", built / "k.o").stdout
    assert re.search(r"^by_row .* –  written for one size$", text, re.MULTILINE)
    assert re.search(r"^leader .* \(256\) .* –  needs its launch$", text, re.MULTILINE)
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
        filled = {"by_row": {"threads": 32}, "leader": {"any_size": "Yes"}}
        writer.writerows({**r, **filled.get(r["demangled"].split("(")[0], {})} for r in rows)

    assert warpfit("report", built / "k.o", table).stderr == ""
    rows = by_name(built / "k.o", table)
    assert advice(rows["by_row"]) == (32, "stated")
    assert advice(rows["leader"]) == (256, "vouched")
    assert advice(rows["planes"]) == (None, None)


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
    assert advice(rows["leader"]) == (None, None)


def test_kept_sizes_that_differ_give_no_single_macro():
    table = "name,arch,registers,barriers,max_threads\nk,sm_80,32,1,128\nk,sm_90,32,1,256\n"
    header = warpfit("report", "--format", "header", input=table).stdout
    assert "#define WARPFIT_K_THREADS " not in header
    assert re.findall(r"K_THREADS_SM(\d+) (\d+)", header) == [("80", "128"), ("90", "256")]


def test_the_user_may_forbid_any_other_size():
    saved = json.loads(
        warpfit("calc", "--arch", 90, "--threads", 64, "--grid-shape", 4096, "-f", "json").stdout
    )
    saved["kernels"][0].update(name="k", code_facts="ptx free_x")
    for any_size, expected in ((None, (256, "free")), (False, (64, "stated"))):
        saved["kernels"][0]["any_size"] = any_size
        assert advice(kernels("report", input=json.dumps(saved))[0]) == expected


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


STEP = """static __global__ void step(float *p, int n) {{
  int i = blockIdx.x * {} + threadIdx.x;
  if (i < n) p[i] += 1;
}}
void {}(float *p, int n) {{ step<<<(n + 127) / 128, 128>>>(p, n); }}
"""


@needs("nvcc", "ar")
def test_a_kernel_never_takes_the_proof_of_its_namesake(tmp_path):
    without_ptx = "-gencode=arch=compute_90,code=sm_90"
    compile_source(tmp_path, STEP.format("blockDim.x", "a"), "free.o", "-arch=sm_90", "-c")
    compile_source(tmp_path, STEP.format("blockDim.x", "b"), "twin.o", without_ptx, "-c")
    compile_source(tmp_path, STEP.format("128", "c"), "fixed.o", without_ptx, "-c")
    subprocess.run(["ar", "rc", "both.a", "free.o", "fixed.o"], cwd=tmp_path, check=True)

    def verdicts(*inputs):
        return [row["block_freedom"] for row in kernels("report", *inputs, cwd=tmp_path)]

    assert verdicts("both.a") == ["free", "unknown"]
    assert verdicts("free.o", "twin.o") == ["free"]
    for order in itertools.permutations(["free.o", "twin.o", "fixed.o"]):
        assert sorted(verdicts(*order)) == ["free", "unknown"], order

    (tmp_path / "launches.csv").write_text("name,threads,grid_shape\nstep,128,8\n")
    warpfit("report", "both.a", "-o", "saved.json", cwd=tmp_path)
    assert verdicts("saved.json", "launches.csv") == ["free", "unknown"]
    header = warpfit("report", "both.a", "launches.csv", "-f", "header", cwd=tmp_path).stdout
    assert re.findall(r"define WARPFIT_(\w+)_THREADS_SM90 (\d+)", header) == [
        ("STEP", "256"),
        ("STEP_v2", "128"),
    ]
