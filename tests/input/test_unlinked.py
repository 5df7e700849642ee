"""Code that is compiled with -rdc and not linked yet, against what nvlink then makes of it."""

import re
import subprocess

import pytest
from peers import RESERVED
from support import compile_once, kernels, needs, warpfit

pytestmark = needs("nvcc")

UNLINKED = ["-arch=sm_90", "-dc", "-Xptxas=-v"]

SOURCE = """\
#define USE(s) s[threadIdx.x] = *x; __syncthreads(); *x = s[threadIdx.x ^ 1];
__shared__ char bytes[1001];
__shared__ double doubles[300];
__constant__ float table[4000];
__device__ float global[5000];
extern __shared__ float dynamic[];

inline __device__ void inline_helper(float *x) { __shared__ float a[900]; USE(a) }
__device__ __noinline__ void leaf(float *x) { __shared__ float a[700]; USE(a) }
__device__ __noinline__ void loop(float *x, int n) { if (n) loop(x, n - 1); leaf(x); }

template <int N> __global__ void tiled(float *x) {
  __shared__ char a[3];
  __shared__ float b[N];
  USE(a) USE(b)
}
template __global__ void tiled<64>(float *);
template __global__ void tiled<10000>(float *);
__global__ void plain(float *x) { __shared__ float a[500]; USE(a) }
__global__ void file_scope(float *x) { USE(bytes) USE(doubles) USE(bytes) }
__global__ void mixed(float *x) { __shared__ char a[77]; USE(a) USE(doubles) USE(dynamic) }
__global__ void inlines(float *x) { inline_helper(x); }
__global__ void recurses(float *x, int n) { loop(x, n); }
__global__ void calls(float *x) { __shared__ float a[10]; USE(a) leaf(x); }
__global__ void only_dynamic(float *x) { USE(dynamic) }
__global__ void other_spaces(float *x) { *x = table[threadIdx.x] + global[threadIdx.x]; }
__global__ void names_a_kernel(void (**out)(float *)) { *out = plain; }
"""


def linked(arch, *flags):
    """On sm_90, nvlink counts the 1,024 reserved bytes in a kernel that uses shared memory."""
    flags = [f"-arch={arch}", "-rdc=true", "-dlink", "-Xnvlink=-v", *flags]
    found = re.findall(r"for '(\w+)':\n.* (\d+) bytes smem", compile_once(SOURCE, *flags)[1])
    assert len(found) == 11
    return {name: max(int(size) - RESERVED * (arch == "sm_90"), 0) for name, size in found}


def shared(rows):
    assert len(rows) == 11
    return {row["name"]: row["static_smem"] for row in rows}


@pytest.mark.parametrize("build", ["sm_75", "sm_90", "sm_120", "sm_86 -G"])
def test_an_object_has_the_shared_memory_that_it_will_be_linked_with(build):
    arch, *flags = build.split()
    built = compile_once(SOURCE, f"-arch={arch}", "-dc", "-Xptxas=-v", *flags)[0]
    wanted = linked(arch, *flags)
    if "-G" in flags:
        # There nvlink starts `dynamic` at one address for all, which leaves a gap in this kernel.
        assert wanted["_Z12only_dynamicPf"] == wanted["_Z5mixedPf"]
        wanted["_Z12only_dynamicPf"] = 0
    assert shared(kernels("report", built)) == wanted


def test_a_log_of_the_object_does_not_lower_it():
    built, log = compile_once(SOURCE, *UNLINKED)
    for inputs in ([built, "-"], ["-", built]):
        rows = kernels("report", *inputs, input=log)
        assert shared(rows) == linked("sm_90")
        assert None not in {row["spill_stores"] for row in rows}


def test_a_source_has_it_too_and_so_has_its_cached_result(tmp_path):
    (tmp_path / "k.cu").write_text(SOURCE)
    for _ in range(2):
        rows = kernels("report", tmp_path / "k.cu", "--arch", "sm_90", "--", "-rdc=true")
        assert shared(rows) == linked("sm_90")


def test_a_hidden_kernel_is_joined_to_the_log_of_its_build(tmp_path):
    text = """\
__shared__ float a[64];
namespace { __global__ void k(float *x) { a[threadIdx.x] = *x; __syncthreads(); *x = a[0]; } }
void run(float *x) { k<<<1, 64>>>(x); }
"""
    (tmp_path / "k.cu").write_text(text)
    log = compile_once(tmp_path / "k.cu", "-arch=sm_90", "-dc", "-Xptxas=-v")[1]
    rows = kernels("report", "k.cu", "-", "--arch", "sm_90", "--", "-dc", input=log, cwd=tmp_path)
    assert [(row["threads"], row["static_smem"]) for row in rows] == [(64, 64 * 4)]


def listing(built):
    return subprocess.check_output(["cuobjdump", "-res-usage", built], text=True)


def log_with_command(_):
    return "nvcc -arch=sm_90 -dc -Xptxas=-v k.cu\n" + compile_once(SOURCE, *UNLINKED)[1]


@pytest.mark.parametrize(
    "describe", [log_with_command, pytest.param(listing, marks=needs("cuobjdump"))]
)
def test_a_text_of_the_object_claims_no_more_than_it_knows(describe):
    built = compile_once(SOURCE, *UNLINKED)[0]
    text, wanted = describe(built), linked("sm_90")
    rows = kernels("report", "-", input=text)
    assert {row["code_facts"] for row in rows} == {"unlinked"}
    assert shared(rows)["_Z5tiledILi10000EEvPf"] is None
    assert all(size is None or 0 < size <= wanted[name] for name, size in shared(rows).items())
    result = warpfit("report", "-", input=text)
    assert "not linked yet" in result.stderr
    assert re.search(r"^plain .* ≥2,000 ", result.stdout, re.MULTILINE)

    program, link_log = compile_once(SOURCE, "-arch=sm_90", "-rdc=true", "-dlink", "-Xnvlink=-v")
    remedies = [([built], text), ([program], text)]
    if describe is log_with_command:
        remedies.append(([], text + link_log))
    for inputs, given in remedies:
        rows = kernels("report", "-", *inputs, input=given)
        assert shared(rows) == wanted
        assert inputs == [built] or "unlinked" not in str([row["code_facts"] for row in rows])


def test_a_log_of_whole_code_is_exact():
    log = compile_once(SOURCE, "-arch=sm_90", "-c", "-Xptxas=-v")[1]
    result = warpfit("report", "-", input="gzip -dc k.cu.gz >k.cu\nnvcc -c k.cu\n" + log)
    assert "≥" not in result.stdout
    assert result.stderr == ""


CALLER = """\
__device__ void hungry(float *x);
__global__ void caller(float *x) { hungry(x); }
__global__ void alone(float *x) { *x = 1; }
"""
CALLEE = """\
__device__ void hungry(float *x) {
  float kept[100];
  _Pragma("unroll") for (int i = 0; i < 100; i++) kept[i] = ((volatile float *)x)[i];
  _Pragma("unroll") for (int i = 0; i < 100; i++) ((volatile float *)x)[i] = kept[99 - i];
}
"""


def test_a_check_waits_for_the_link(tmp_path):
    """The callee needs over 64 registers, which a block of 1,024 threads cannot have."""
    objects = [tmp_path / "caller.o", tmp_path / "callee.o"]
    for path, text in zip(objects, (CALLER, CALLEE), strict=True):
        path.write_bytes(compile_once(text, "-arch=sm_90", "-dc")[0].read_bytes())
    link = ["nvcc", "-arch=sm_90", "-dlink", *objects, "-o", tmp_path / "linked.o"]
    subprocess.run(link, check=True)
    check = ["--check", "--threads", 1024]
    warpfit("report", tmp_path / "linked.o", *check, "-k", "caller", status=1)

    warpfit("report", objects[0], "-o", tmp_path / "saved.json")
    for path in (objects[0], tmp_path / "saved.json"):
        assert (
            "caller on sm_90: It is not linked" in warpfit("report", path, *check, status=1).stderr
        )
        warpfit("report", path, *check, "-k", "alone")
    warpfit("report", objects[0], tmp_path / "linked.o", "--check", "--threads", 256)

    (tmp_path / "policy.csv").write_text("name,waive,reason\ncaller,launch,It is checked later.\n")
    warpfit("report", objects[0], *check, "--policy", tmp_path / "policy.csv")


def test_a_static_kernel_has_its_own_name(tmp_path):
    text = "static __global__ void k(float *x) { *x = 1; }\nvoid run() { k<<<1, 64>>>(0); }\n"
    built, log = compile_once(text, *UNLINKED)
    (row,) = kernels("report", "-", "--kernel", "k", input=log)
    assert row["name"].startswith("__nv_static_")
    assert (row["demangled"], row["code_facts"]) == ("k(float*)", "unlinked")
    assert "WARPFIT_K_MAX_THREADS" in warpfit("report", built, "-f", "header").stdout

    # In another file, the same kernel has another symbol.
    (tmp_path / "other.cu").write_text(text)
    rows = kernels("report", tmp_path / "other.cu", built, "--arch", "sm_90", "--", "-dc")
    assert [(row["demangled"], row["threads"]) for row in rows] == [("k(float*)", 64)]
