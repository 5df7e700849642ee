"""The profilers' text and PyTorch's traces, as people save and paste them.

The files in tests/data/tables imitate the tools' layouts, and are not real exports. The readers
were also checked on 69 files from public repositories, which are not kept here: against the
occupancy that Nsight Compute states, Python's json, and counts of the rows.
"""

import gzip
import html
import json
import re

import pytest
from peers import DATA
from support import kernels, warpfit

TABLES = DATA / "tables"
TORCH = (TABLES / "torch.json").read_text()
NCU = (TABLES / "ncu.txt").read_text()

# Each file tells of 256 threads in 1,600 blocks, with 52 registers, for 41.5 µs in all.
TEXTS = {
    "ncu.txt": ("sm_90", 512, 12288, 1),
    "ncu-old.txt": (None, 512, 12288, 1),
    "ncu-summary.txt": ("sm_89", 512, 12288, 2),
    "ncu-old-summary.txt": (None, 512, 12288, 2),
    "nsys.txt": ("sm_86", 1024, 12288, 1),
    "nsys-old.txt": ("sm_80", 512, 12288, 1),
    "nvprof.txt": ("sm_61", 512, 12288, 2),
}


def prefixed(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(keepends=True))


PASTES = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "squeezed": lambda text: re.sub(" +", " ", text),
    "tabs": lambda text: re.sub("  +", "\t", text),
    "hard-spaces": lambda text: text.replace(" ", "\u00a0"),
    "quoted": prefixed("> "),
    "commented": prefixed("# "),
    "timestamped": prefixed("2026-01-02T03:04:05.678Z [rank0]: "),
    "coloured": lambda text: re.sub("(?m)^(.+)$", "\x1b[1m\\1\x1b[0m", text),
    "notebook": lambda text: json.dumps({"text": text.splitlines(keepends=True)}, indent=1),
    "html": lambda text: html.escape(text),
    "fenced": lambda text: f"My kernel is slow:\n```\n{text}```\nAny ideas?",
}


def one(text, *flags):
    (row,) = kernels("report", *flags, input=text)
    return row


def gaps(*args, **options):
    return json.loads(warpfit("report", "-f", "json", *args, **options).stdout)["gaps"]


def assert_is_relax(row, arch, static, dynamic, launches):
    assert row["name"].replace(" *", "*") == "relax(float*, int)"
    assert (row["threads"], row["total_threads"], row["registers"]) == (256, 409600, 52)
    assert (row["arch"], row["static_smem"], row["dynamic_smem"]) == (arch, static, dynamic)
    assert (row["launches"], row["time_ns"]) == (launches, 41500)


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize("name", TEXTS)
def test_text_however_it_is_pasted(name, paste):
    text = PASTES[paste]((TABLES / name).read_text())
    assert_is_relax(one(text), *TEXTS[name])
    assert gaps(input=text) == []


@pytest.mark.parametrize("name", ["ncu.txt", "ncu-summary.txt", "nsys.txt"])
def test_decimal_commas(name):
    def swap(number):
        return number[0].translate(str.maketrans(".,", ",."))

    assert_is_relax(
        one(re.sub(r"(?<!CC )\b\d[\d.,]+\d", swap, (TABLES / name).read_text())), *TEXTS[name]
    )


def test_a_metric_is_not_taken_for_one_with_a_longer_title():
    row = one(NCU)
    assert (row["cluster"], row["sm_count"], row["block_shape"]) == (2, 114, "32x8")


def test_metrics_without_their_headings_are_launches_without_names():
    table = NCU[NCU.index("    Block Size") : NCU.index("    Section: Occupancy")]
    rows = kernels("report", "--arch", 90, input=table + table.replace(" 52", " 64"))
    assert [(row["name"], row["registers"]) for row in rows] == [(None, 52), (None, 64)]


@pytest.mark.parametrize(
    ("old", "new", "flags", "binds"),
    [
        ("", "", (), False),
        ("", "", ("--arch", 86), False),
        ("PreferNone", "PreferShared", ("--arch", 86), True),
        ("102.40", "32.77", ("--arch", 86), True),
        ("102.40", "32.77", (), True),
    ],
)
def test_a_shared_size_binds_only_if_it_shows_a_preference(old, new, flags, binds):
    row = one((TABLES / "ncu-old.txt").read_text().replace(old, new), *flags)
    assert (row["carveout_bytes"] is not None) == binds


def test_a_summary_of_unlike_launches_says_so():
    text = (TABLES / "ncu-summary.txt").read_text().replace("52.00    52.00", "40.00    52.00")
    assert "differ in Registers Per Thread" in warpfit("report", input=text).stderr
    assert one(text)["registers"] == 52


def test_a_summary_has_a_row_for_each_grid_of_a_kernel():
    header, *rows = (DATA / "cases" / "ncu-summary.csv").read_text().splitlines(keepends=True)
    other = "".join(rows).replace("4096", "8").replace("4,096", "8")
    found = kernels("report", input=header + "".join(rows) + other)
    assert [(row["grid_blocks"], row["launches"]) for row in found] == [(4096, 14), (8, 14)]


@pytest.mark.parametrize(
    ("device", "arch", "sms"),
    [
        ("Tesla P100-PCIE", "sm_60", 56),
        ("GeForce GTX 108", "sm_61", None),  # The 1080 has 20 SMs, and the 1080 Ti 28.
        ("GeForce GTX TIT", None, None),
        ("Quadro P4000 (0", "sm_61", 14),
    ],
)
def test_a_device_name_that_nvprof_cut(device, arch, sms):
    row = one((TABLES / "nvprof.txt").read_text().replace("GeForce GTX 108", device))
    assert row["arch"] == arch
    assert row["max_cooperative_blocks"] == (sms and sms * row["blocks_per_sm"])


@pytest.mark.parametrize(("name", "end"), [("nvprof.txt", "512B"), ("nsys.txt", "0.012")])
def test_a_cut_row_is_a_gap(name, end):
    text = (TABLES / name).read_text()
    assert "cut short" in gaps(input=text + text[: text.index(end)])[0]


@pytest.mark.parametrize("metric", ["Registers Per Thread", "Static Shared Memory Per Block"])
@pytest.mark.parametrize("is_first", [True, False])
def test_a_launch_that_lacks_a_metric_is_a_gap_wherever_it_stands(metric, is_first):
    lacking = re.sub(f"(?m)^ *{metric} .*\n", "", NCU).replace("relax", "other")
    (gap,) = gaps(input=lacking + NCU if is_first else NCU + lacking)
    assert "which others have" in gap


def test_a_build_and_its_profile_in_one_paste_are_joined():
    log = (
        "ptxas info    : Compiling entry function '_Z5relaxPfi' for 'sm_90'\n"
        "ptxas info    : Used 52 registers, used 1 barriers, 512 bytes smem\n"
    )
    row = one(log + NCU)
    assert (row["barriers"], row["threads"]) == (1, 256)


def test_a_size_that_ran_is_kept():
    row = one(re.sub("12.29|512", "0", NCU))
    assert (row["recommended_threads"], row["size_basis"]) == (256, "stated")


def test_rounding_is_undone_after_the_exact_static_size_is_known(tmp_path):
    (tmp_path / "build.csv").write_text(
        "name,arch,registers,static_smem\nfull_640_plus_231808,90,168,640\n"
    )
    profile = DATA / "cases" / "nsys-full-smem.csv"
    (row,) = kernels("report", tmp_path / "build.csv", profile, "--kernel", "full_640*")
    assert (row["static_smem"], row["dynamic_smem"], row["blocks_per_sm"]) == (640, 231808, 1)


def trace(**changes):
    return json.dumps(json.loads(TORCH) | changes)


def in_two_members(data):
    return gzip.compress(data[:100]) + gzip.compress(data[100:])


SAVES = {
    "plain": lambda data: data,
    "gzip": gzip.compress,
    "gzip in parallel": in_two_members,
    "gzip with padding": lambda data: gzip.compress(data) + bytes(512),
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "sorted": lambda data: json.dumps(json.loads(data), sort_keys=True, indent=4).encode(),
    "points": lambda data: data.replace(b"110", b"110.0").replace(b": 52", b": 52.0"),
    "latin-1": lambda data: data.replace(b"aten::mm", b"caf\xe9"),
    "as in 2021": lambda data: (
        data.replace(b'"kernel"', b'"Kernel"')
        .replace(b"deviceProperties", b"computeProperties")
        .replace(b"computeM", b"m")
        .replace(b"numSms", b"multiProcessorCount")
    ),
    "many pieces": lambda data: data.replace(b"[\n", b"[" + b'{"ph": "i"},' * 99_991, 1),
}


@pytest.mark.parametrize("save", SAVES)
def test_a_pytorch_trace_however_it_is_saved(tmp_path, save):
    path = tmp_path / "trace"
    path.write_bytes(SAVES[save](TORCH.encode()))
    (row,) = kernels("report", path)
    assert_is_relax(row, "sm_90", None, 12800, 2)
    assert (row["gpu"], row["sm_count"], row["smem_is_total"]) == ("NVIDIA H100 PCIe", 110, True)
    assert gaps(path) == []


def test_a_bare_array_of_events():
    row = one(json.dumps(json.loads(TORCH)["traceEvents"]))
    assert_is_relax(row, None, None, 12800, 2)


def test_the_stated_capability_holds_for_an_unknown_name():
    result = warpfit("report", "-f", "json", input=TORCH.replace("H100 PCIe", "Z9"))
    assert json.loads(result.stdout)["kernels"][0]["target_arch"] == "sm_90"
    assert "Z9" not in result.stderr


@pytest.mark.parametrize("is_exported", [False, True])
def test_a_build_tells_the_static_part_of_a_total(tmp_path, is_exported):
    (tmp_path / "build.csv").write_text("name,arch,registers,static_smem\n_Z5relaxPfi,90,52,512\n")
    text = warpfit("report", "-f", "csv", input=TORCH).stdout if is_exported else TORCH
    row = one(text, tmp_path / "build.csv", "-")
    assert (row["static_smem"], row["dynamic_smem"], row["smem_is_total"]) == (512, 12288, False)


@pytest.mark.parametrize("is_gzipped", [False, True])
def test_a_cut_trace_keeps_its_launches_and_is_a_gap(tmp_path, is_gzipped):
    path = tmp_path / "trace"
    whole, head = TORCH.encode(), TORCH[: TORCH.index('{"ph": "f"')].encode()
    path.write_bytes(gzip.compress(whole)[:-12] if is_gzipped else head)
    assert kernels("report", path)[0]["launches"] == 1 + is_gzipped
    assert "cut short" in gaps(path)[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TORCH.replace('"warpSize": 32', '"warpSize": 64'), "AMD GPU"),
        (f"```json\n{TORCH}```", "Give the JSON alone"),
        (trace(traceEvents=[]), "ProfilerActivity.CUDA"),
        (TORCH.replace("52", "-52"), "kernel 1, registers per thread"),
        (TORCH.replace('"dur": 9', '"dur": ?'), "broken JSON near byte"),
        ('{"traceEvents": ' + "[" * 2000, "limit of 1,000"),
        ('{"traceEvents": ["' + "x" * 5_000_000, "limit of 4 MiB"),
        ("==PROF== Report: /tmp/sim.ncu-rep\n", "ncu --import"),
        (
            "==77== Profiling result:\n GPU activities:  100.00%  41.5us  1  relax\n",
            "--print-gpu-trace",
        ),
        (
            " Time (%)  Total Time (ns)  Instances  Name\n 100.0  41,500  1  relax\n",
            "cuda_gpu_trace",
        ),
        (
            "    Name    Self CPU %      Self CPU   Self CUDA\naten::mm  1.0%  9us  20us\n",
            "export_chrome_trace",
        ),
        ('{"name": "k", "num_warps": 4, "shared": 0}', ".cubin beside it"),
        ("__global__ void k(float *p) { p[0] = 1; }\n", ".cu file"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_used_says_why(text, words):
    assert words in warpfit("report", input=text, status=2).stderr
