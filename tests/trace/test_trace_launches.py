"""What a trace counts, with the real library in a program on the stand-in driver."""

import json
import re
import shutil
import subprocess

import jsonschema
import pytest
from support import ROOT, WARPFIT, compile_once, kernels, needs, warpfit
from tracing import counts, needs_stand_in, play

pytestmark = needs_stand_in


def test_launches_are_counted_by_configuration(tmp_path):
    saved, result = play(
        tmp_path,
        """
for ns in (1000, 2000, 9000): launch("a", (40, 40, 1), (16, 16, 1), duration_ns=ns, registers=72)
launch("a", 10, 128, duration_ns=8000, registers=72, dynamic_smem=60000)
launch("b", count=10, duration_ns=8000)
""",
    )
    keys = ("name", "launches", "time_ns", "median_ns", "stddev_ns", "time_percent", "grid_shape")
    assert [tuple(row[key] for key in keys) for row in saved["kernels"]] == [
        ("a", 3, 12000, 2000, 4359, 12, "40x40"),
        ("a", 1, 8000, 8000, None, 8, "10x1"),
        ("b", 10, 80000, 8000, 0, 80, "1000x1"),
    ]
    first, second, _ = saved["kernels"]
    assert (first["block_shape"], first["blocks_per_sm"], first["waves"]) == ("16x16", 3, 5)
    assert second["findings"] == ["idle_sms"], "it ran, so it has opted in"
    assert not saved["partial"] and saved["exit_status"] == 0 and not saved["warnings"]
    jsonschema.validate(saved, json.loads((ROOT / "data/report.schema.json").read_text()))
    assert result.stdout == ""
    assert re.findall(r"^(\w) +(\d+)%", result.stderr, re.MULTILINE) == [("b", "80"), ("a", "20")]


def test_threads_children_and_forks(tmp_path):
    saved, _ = play(
        tmp_path,
        """
launch("threaded")
threads = [threading.Thread(target=launch, args=("threaded", 1000, 256, 30000)) for _ in range(4)]
for thread in threads: thread.start()
for thread in threads: thread.join()
again("launch('child', count=7); launch('threaded')")
if os.fork() == 0: sys.exit()
os.wait()
""",
    )
    assert counts(saved) == {"threaded": 120002, "child": 7}
    assert not saved["partial"]


def test_each_gpu_is_judged_by_what_it_reports(tmp_path):
    saved, _ = play(tmp_path, "for i in range(4): launch(block=1024, registers=20, device=i)")
    keys = ("launches", "target_arch", "sm_count", "blocks_per_sm", "waves")
    expected = [(2, "sm_90", 132, 2, 4), (1, "sm_90", 16, 2, 32), (1, "sm_190", 132, 2, 4)]
    assert [tuple(row[key] for key in keys) for row in saved["kernels"]] == expected
    assert saved["kernels"][2]["occupancy_percent"] == 66.67
    assert "capability 19.0" in saved["warnings"][0]
    assert kernels("report", tmp_path / "trace.json") == saved["kernels"]
    warpfit("report", tmp_path / "trace.json", "-o", tmp_path / "report.json")
    assert kernels("report", tmp_path / "report.json") == saved["kernels"]


@pytest.mark.parametrize(
    ("figures", "stated", "blocks"),
    [
        ("carveout_percent=25, shared_per_sm=65536", None, 3),
        ("carveout_percent=25, shared_per_sm=102400", 102400, 4),
        ("carveout_percent=25, shared_per_sm=8192", None, 3),
        ("shared_per_sm=32768", None, 8),
    ],
)
def test_the_size_that_the_driver_made_of_a_preference_counts(figures, stated, blocks, tmp_path):
    (row,) = play(tmp_path, f"launch(dynamic_smem=20000, {figures})")[0]["kernels"]
    assert (row["carveout_bytes"], row["blocks_per_sm"]) == (stated, blocks)


def test_a_size_that_ran_is_kept_unless_the_code_is_proved_free(tmp_path):
    (row,) = play(tmp_path, "launch(block=32)")[0]["kernels"]
    assert (row["recommended_threads"], row["size_basis"]) == (32, "stated")


@pytest.mark.parametrize(
    ("figures", "cause", "advice"),
    [
        ("block=1024, registers=128, error=701", "registers_per_block", "can launch has 512"),
        ("block=2048, error=9, runtime_only=1", "threads_per_block", "invalid configuration"),
        ("grid=0, error=1", "empty_grid", "Round the number of blocks up"),
        ("grid=-3, error=1", "empty_grid", "0 or negative"),
        (
            "dynamic_smem=49153, error=1",
            "shared_memory_opt_in",
            "MaxDynamicSharedMemorySize, 49153",
        ),
        ("dynamic_smem=49152, error=1", "refused", "within the limits"),
        ("error=209, runtime_only=1", "refused", "Compile the kernel for this GPU"),
    ],
)
def test_a_refusal_is_told_once_with_its_cause(figures, cause, advice, tmp_path):
    saved, result = play(tmp_path, f"launch(count=3, {figures})", flags=["--check"], status=1)
    (row,) = saved["kernels"]
    assert (row["launches"], row["refused_launches"], row["launch_error"]) == (0, 3, cause)
    assert advice in " ".join(result.stderr.split())
    assert not saved["partial"]


@pytest.mark.parametrize("error", [226, 700, 721, 810, 911])
def test_errors_that_follow_a_fault_are_no_refusals(error, tmp_path):
    saved, _ = play(tmp_path, f"launch('guilty'); launch('innocent', error={error})")
    assert counts(saved) == {"guilty": 1}


def test_endless_configurations_take_bounded_room(tmp_path):
    saved, _ = play(tmp_path, "for i in range(1, 5001): launch(grid=i)")
    assert len(saved["kernels"]) == 1025
    assert (saved["kernels"][-1]["launches"], saved["kernels"][-1]["grid_shape"]) == (3976, None)
    assert "3,976 launches are counted without their grids" in saved["warnings"][0]


def test_a_name_stays_text(tmp_path):
    saved, result = play(tmp_path, r"launch('\x1b[2J=1+\udcff' + 'x' * 100000)")
    assert saved["kernels"][0]["name"].startswith("\x1b[2J=1+\ufffd")
    assert "\x1b" not in result.stderr


def test_a_choice_of_no_kernel_does_not_cost_the_run(tmp_path):
    code = "launch('a'); launch('b', count=3)"
    (row,) = play(tmp_path, code, flags=["--kernel", "a"])[0]["kernels"]
    assert (
        row["time_percent"] == kernels("report", tmp_path / "trace.json")[0]["time_percent"] == 25
    )
    assert counts(play(tmp_path, code, flags=["--kernel", "c"])[0]) == {"a": 1, "b": 3}


FREE = "x[blockIdx.x * blockDim.x + threadIdx.x] = 1;"
FIXED = "x[blockIdx.x * 256 + threadIdx.x] = 1;"


def compile_kernel(path, body, *flags, head=""):
    source = f'extern "C" __global__ void {head} k(int *x) {{ {body} }}'
    for kind in ("cubin", "fatbin", "ptx"):
        built, _ = compile_once(source, "-arch=sm_90", f"-{kind}", *flags)
        shutil.copy(built, path.with_suffix(f".{kind}"))
    return path


def load(path, image):
    return f"load('{path}.cubin', '{path}.{image}'); "


@needs("nvcc")
@pytest.mark.parametrize(
    ("image", "flags", "freedom"),
    [
        ("fatbin", [], "free"),
        ("ptx", [], "free"),
        ("cubin", ["-lineinfo"], "free"),
        ("cubin", [], "unknown"),
    ],
)
def test_a_launch_is_joined_with_its_code(image, flags, freedom, tmp_path):
    path = compile_kernel(tmp_path / "k", FREE, *flags, head="__launch_bounds__(512)")
    (own,) = kernels("report", f"{path}.cubin")
    (row,) = play(tmp_path, load(path, image) + "launch(registers=8)")[0]["kernels"]
    assert (row["max_threads"], row["barriers"], row["block_freedom"]) == (512, 0, freedom)
    assert row["registers"] == own["registers"] < 16


@needs("nvcc")
@pytest.mark.parametrize(
    ("call", "is_found"),
    [
        ('if (x[1]) printf("x");', True),
        ("assert(x[1]);", True),
        ("if (x[1]) *(void **)x = malloc(8);", True),
        ("", False),
    ],
)
def test_a_system_call_raises_the_registers_that_are_recorded(call, is_found, tmp_path):
    """On an H200, CUPTI gave 32 for such kernels, where ptxas and the runtime gave 24."""
    head = "__launch_bounds__(512)"
    path = compile_kernel(tmp_path / "k", call + FREE, "-include=cstdio,cassert", head=head)
    saved, _ = play(tmp_path, load(path, "fatbin") + "launch(registers=32)")
    (row,) = saved["kernels"]
    assert (row["registers"], row["max_threads"]) == ((24, 512) if is_found else (32, None))


@needs("nvcc")
@pytest.mark.parametrize("image", ["fatbin", "cubin"])
def test_a_namesake_takes_the_proof_away(image, tmp_path):
    free = compile_kernel(tmp_path / "free", FREE)
    fixed = compile_kernel(tmp_path / "fixed", FIXED, head="__launch_bounds__(256)")
    code = load(free, "fatbin") + load(fixed, image) + "launch(registers=8)"
    (row,) = play(tmp_path, code)[0]["kernels"]
    assert row["block_freedom"] != "free" and not row["bounds_known"]
    assert row["recommended_threads"] == 256


@needs("readelf")
def test_the_library_needs_only_libc_and_exports_one_symbol():
    library = WARPFIT.with_name("libwarpfit-inject.so")
    listing = subprocess.check_output(["readelf", "-W", "-d", "--dyn-syms", library], text=True)
    needed = re.findall(r"NEEDED.*\[(.*?)[.-]", listing)
    # Before glibc 2.34, libdl and libpthread were files of their own.
    assert set(needed) <= {"libc", "ld", "libdl", "libpthread"}
    assert re.findall(r"GLOBAL +DEFAULT +\d+ (\w+)", listing) == ["InitializeInjection"]


def test_cooperative_grids_must_fit():
    launch = ("calc", "--arch", "sm_90", "--sm-count", 10, "--threads", 1024, "--registers", 32)
    assert kernels(*launch, "--cooperative", "--grid-shape", 20)[0]["launch_error"] is None
    assert kernels(*launch, "--grid-shape", 21, "--cooperative", "no")[0]["waves"] == 2
    assert (
        "exceed the 20"
        in warpfit(*launch, "--grid-shape", 21, "--cooperative", "--check", status=1).stderr
    )
