"""Launch sites: what is constant is read, and what is not stays unknown."""

import json
import re
import shutil
from pathlib import Path

import pytest
from projects import find_line, get_block, get_name, make_project, write
from support import ROOT, compile_once, kernels, needs, needs_gpu, warpfit

pytestmark = needs("nvcc")

HERE = Path(__file__).parent
TEXT = (HERE / "sites.cu").read_text()
READ = ["sites.cu", "--arch", "sm_90"]
TILED = ROOT / "data" / "examples" / "tiled.cu"

BLOCKS = {
    "literal": ["8x4x2"],
    "macro": ["16x16"],
    "derived": [128],
    "flag": [160],
    "chosen": [96],
    "constant": [192],
    "member": [512],
    "assigned": ["16x2"],
    "shadowed": [192],
    "in_macro": [4],
    "helped": [72],
    "spaced": [33],
    "in_lambda": [34],
    "first_of_two": [35],
    "second_of_two": [36],
    "outer": [37],
    "inner": [40],
    "hidden": [41],
    "local": [42],
    "plain_c": [43],
    "overloaded": [44, 45],
    "generic<int, 128>": [128],
    "generic<int, 256>": [256],
    "by_call": [16],
    "cooperative": [46],
    "extended": [192],
    "extended_c": ["4x4"],
    "opted_in": [64],
    "queried": [64],
    "by_pointer_a": [47],
    "by_pointer_b": [47],
    "at_run_time": [None],
    "clamped": [None],
    "partly": [64, None],
    "twice": [128, 64],
    "grid_at_run_time": [48],
    "never": [None],
}


def read(*inputs, flags=()):
    rows = kernels("report", *READ, *inputs, "--", "-DFROM_FLAG=160", *flags, cwd=HERE)
    by_name = {}
    for row in rows:
        by_name.setdefault(get_name(row), []).append(row)
    return by_name


def list_blocks(by_name):
    return {name: sorted(map(get_block, rows), key=str) for name, rows in by_name.items()}


def at(part):
    return f"sites.cu:{find_line(TEXT, part)}"


@pytest.mark.parametrize("compiler", ["g++", pytest.param("clang++", marks=needs("clang++"))])
def test_each_form_of_launch(compiler):
    assert list_blocks(read(flags=["-ccbin", compiler] if compiler != "g++" else [])) == BLOCKS


def test_the_rest_of_a_launch():
    rows = {name: rows[0] for name, rows in read().items()}
    expected = {
        "literal": {"grid_shape": "2x3", "dynamic_smem": 400, "launch_site": at("literal<<<")},
        "macro": {"total_threads": 1024, "dynamic_smem": 0},
        "in_macro": {"total_threads": 12, "launch_site": at("LAUNCH(in_macro")},
        "by_call": {"total_threads": 80, "dynamic_smem": 64, "launch_site": at(")by_call")},
        "cooperative": {"cooperative": True},
        "extended": {"cluster": 2, "total_threads": 8 * 192},
        "extended_c": {"cluster": None},
        "opted_in": {"findings": []},
        "at_run_time": {"dynamic_smem": None, "launch_site": at("at_run_time<<<1")},
        "grid_at_run_time": {"grid_shape": None, "total_threads": None},
        "never": {"launch_site": None},
    }
    assert {
        name: {key: rows[name][key] for key in row} for name, row in expected.items()
    } == expected


def test_the_constants_that_set_a_block():
    origins = {name: rows[0]["block_origin"] for name, rows in read().items()}
    expected = {
        "literal": None,
        "macro": f"16x16, from `TILE` at {at('define TILE')}",
        "derived": f"128, from `WARPS` at {at('define WARPS')} "
        f"and `THREADS` at {at('define THREADS')}",
        "flag": "160, from `-DFROM_FLAG`",
        "chosen": f"96, from `CHOSEN` at {at('CHOSEN 96')}",
        "constant": f"192, from `kBlock` at {at('constexpr int kBlock')}",
        "shadowed": f"192, from `kBlock` at {at('2 * 96')}",
        "member": f"512, from `threads` at {at('struct Large')}",
        "assigned": f"16x2, from `TILE` at {at('define TILE')} and `sides` at {at('sides.y')}",
        "in_macro": f"4, from `WARPS` at {at('define WARPS')}",
        "helped": f"72, from the argument `size` at {at('help(data, 72')}",
        "generic<int, 256>": f"256, from the template argument `BLOCK` at {at('run<256>')}",
        "by_call": f"16, from `TILE` at {at('define TILE')}",
        "extended": f"192, from `kBlock` at {at('constexpr int kBlock')}",
        "at_run_time": None,
    }
    assert {name: origins[name] for name in expected} == expected


def test_a_header_has_a_size_only_if_every_site_agrees():
    header = warpfit("report", *READ, "-f", "header", "--", "-DFROM_FLAG=160", cwd=HERE).stdout
    sizes = dict(re.findall(r"#define WARPFIT_(\w+)_THREADS (\d+)", header))
    assert sizes["MEMBER"] == "512"
    assert not {"PARTLY", "TWICE", "CLAMPED", "NEVER"} & set(sizes)


def test_one_unknown_site_leaves_a_check_open():
    options = ["--min-occupancy", "1", "--", "-DFROM_FLAG=160"]
    warpfit("report", *READ, "-k", "twice", *options, cwd=HERE)
    result = warpfit("report", *READ, "-k", "partly", *options, cwd=HERE, status=1)
    assert "depends on its block size" in result.stderr


@pytest.mark.parametrize("name", ["saved.json", "saved.csv"])
def test_a_saved_report_keeps_its_sites(tmp_path, name):
    def summarise(rows):
        return sorted(
            str((row["name"], row["threads"], row["launch_site"], row["block_origin"]))
            for row in rows
        )

    warpfit("report", *READ, "-o", tmp_path / name, "--", "-DFROM_FLAG=160", cwd=HERE)
    expected = summarise(row for rows in read().values() for row in rows)
    assert summarise(kernels("report", tmp_path / name)) == expected
    assert list_blocks(read(tmp_path / name)) == BLOCKS
    warpfit("diff", tmp_path / name, *READ, "--", "-DFROM_FLAG=160", cwd=HERE)


def build_sites():
    return compile_once(HERE / "sites.cu", "-arch=sm_90", "-DFROM_FLAG=160")[0]


def test_a_binary_gets_the_launches_of_its_source():
    assert list_blocks(read(build_sites())) == BLOCKS


def test_a_measured_launch_wins(tmp_path):
    rows = read()
    measured = [
        rows[name][0]
        | {
            "launch_site": None,
            "block_origin": None,
            "launches": 1,
            "time_ns": 1000,
            "threads": threads,
            "total_threads": threads,
        }
        for name, threads in {"member": 256, "at_run_time": 32, "twice": 64}.items()
    ]
    (tmp_path / "run.json").write_text(json.dumps(measured))
    joined = read(tmp_path / "run.json")

    def summarise(name):
        return {(row["threads"], row["launches"], row["launch_site"]) for row in joined[name]}

    assert summarise("member") == {(256, 1, None)}
    assert summarise("at_run_time") == {(32, 1, at("at_run_time<<<1"))}
    assert summarise("twice") == {(64, 1, at("twice<<<1, 64")), (128, None, at("twice<<<1, 128"))}


@needs_gpu()
def test_a_trace_confirms_every_site(tmp_path):
    warpfit("trace", "-o", tmp_path / "trace.json", "--", build_sites())
    joined = read(tmp_path / "trace.json")
    idle = {name for name, rows in joined.items() for row in rows if not row["launches"]}
    assert idle == {"never", "by_pointer_a"}
    assert all(
        row["launch_site"] for name, rows in joined.items() for row in rows if name != "never"
    )


def test_the_check_catches_a_block_that_cannot_launch():
    result = warpfit(
        "report",
        TILED.name,
        "--arch",
        "sm_90",
        "--check",
        "-f",
        "sarif",
        cwd=TILED.parent,
        status=1,
    )
    (failure,) = (
        r for r in json.loads(result.stdout)["runs"][0]["results"] if r["ruleId"] == "check/launch"
    )
    place = failure["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "tiled.cu"
    assert place["region"]["startLine"] == find_line(TILED.read_text(), "product<<<")
    assert "1 of 2 kernels failed" in result.stderr


def test_diff_sees_a_new_block(tmp_path):
    shutil.copy(TILED, tmp_path)
    warpfit(
        "report", "tiled.cu", "--arch", "sm_90", "-o", "old.json", "--", "-DTILE=16", cwd=tmp_path
    )
    result = warpfit("diff", "old.json", "tiled.cu", "--arch", "sm_90", cwd=tmp_path, status=1)
    assert "threads 256 → 1024" in result.stdout


def test_failures_that_only_the_source_shows(tmp_path):
    text = """
__global__ void no_opt_in(int *p) { extern __shared__ int s[]; s[*p] = 1; *p = s[1]; }
__global__ void small_opt_in(int *p) { extern __shared__ int s[]; s[*p] = 2; *p = s[1]; }
__global__ void tall_grid(int *p) { *p = 3; }
__global__ void huge_block(int *p) { *p = 4; }
void go(int *p) {
  no_opt_in<<<1, 32, 49153>>>(p);
  cudaFuncSetAttribute(small_opt_in, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
  small_opt_in<<<1, 32, 60001>>>(p);
  tall_grid<<<dim3(1, 65536), 32>>>(p);
  huge_block<<<1, dim3(64, 32)>>>(p);
}"""
    write(tmp_path, {"k.cu": text})
    result = warpfit("report", "k.cu", "--arch", "sm_90", "--check", cwd=tmp_path, status=1)
    assert "4 of 4 kernels failed" in result.stderr


def test_a_kernel_may_set_the_block_of_the_next(tmp_path):
    text = """
__global__ void choose(int *threads) { *threads = 64; }
__global__ void chosen() {}
void go() {
  int threads = 32;
  choose<<<1, 1>>>(&threads);
  cudaDeviceSynchronize();
  chosen<<<1, threads>>>();
}"""
    write(tmp_path, {"k.cu": text})
    rows = kernels("report", "k.cu", "--arch", "sm_90", cwd=tmp_path)
    assert {get_name(row): row["threads"] for row in rows} == {"choose": 1, "chosen": None}


def test_launches_across_files(tmp_path):
    files = {
        "kernels.cu": """
__global__ void afar(int *p) { *p = 1; }
__global__ void taken(int *p) { *p = 2; }
__global__ void exported(int *p) { *p = 3; }
__global__ void child(int *p) { *p = 4; }
__global__ void parent(int *p) { child<<<1, *p>>>(p); }
static __global__ void twin(int *p) { __shared__ int s[9]; s[*p] = 5; *p = s[1]; }
void launch(int *p, int threads) { exported<<<1, threads>>>(p); }
void own(int *p) { launch(p, 128); taken<<<1, 96>>>(p); twin<<<1, 32>>>(p); child<<<1, 8>>>(p); }
""",
        "user.cu": """
__global__ void afar(int *p);
__global__ void taken(int *p);
static __global__ void twin(int *p) { *p = 6; }
void *get() { return (void *)taken; }
void other(int *p) { afar<<<1, 320>>>(p); twin<<<1, 64>>>(p); }
""",
    }
    make_project(tmp_path, files, "-dc")
    found = {
        (row["file"], get_name(row), row["threads"], row["launch_site"])
        for row in kernels("report", ".", cwd=tmp_path)
    }
    assert found == {
        ("kernels.cu", "afar", 320, "user.cu:6"),
        ("kernels.cu", "taken", 96, "kernels.cu:9"),
        ("kernels.cu", "taken", None, "user.cu"),
        ("kernels.cu", "exported", None, "kernels.cu:8"),
        ("kernels.cu", "child", 8, "kernels.cu:9"),
        ("kernels.cu", "child", None, "kernels.cu"),
        ("kernels.cu", "parent", None, None),
        ("kernels.cu", "twin", 32, "kernels.cu:9"),
        ("user.cu", "twin", 64, "user.cu:6"),
    }


def test_linked_code_keeps_the_sites_of_its_source(tmp_path):
    text = "__global__ void k(int *p) { *p = 1; }\nint main() { k<<<1, 96>>>(0); }\n"
    write(tmp_path, {"k.cu": text})
    program = compile_once(text, "-arch=sm_90", "-rdc=true")[0]
    flags = ["--", "-dc", "-dlto", "-gencode=arch=compute_90,code=lto_90"]
    assert "not linked yet" in warpfit("report", "k.cu", *flags, cwd=tmp_path).stderr
    result = warpfit("report", "k.cu", program, "-f", "json", *flags, cwd=tmp_path)
    assert [row["threads"] for row in json.loads(result.stdout)["kernels"]] == [96]
    assert result.stderr == ""


def test_a_file_whose_host_code_fails_still_has_kernels(tmp_path):
    write(
        tmp_path,
        {"k.cu": '__global__ void k() {}\nvoid go(int x) { asm("" :: "i"(x)); k<<<1, 1>>>(); }\n'},
    )
    result = warpfit("report", "k.cu", "--arch", "sm_90", "-f", "json", cwd=tmp_path)
    assert [get_name(row) for row in json.loads(result.stdout)["kernels"]] == ["k"]
    assert "launch sites are not known" in result.stderr
    assert "k.cu:2" in result.stderr
