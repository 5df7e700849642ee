"""A check passes only for the real launch, or for every launch that the inputs leave possible."""

import json
import subprocess

import pytest
from support import WARPFIT, needs, warpfit

HEADER = "name,arch,registers,barriers,static_smem,max_threads,required_threads\n"
# 65,536 registers are enough for 1,024 threads with 64 each, and for 256 threads with 254.
LIGHT, HEAVY = "k,sm_90,64,0,0,,", "k,sm_90,254,0,0,,"
BOUNDED, REQUIRED = "k,sm_90,254,0,0,256,", "k,sm_90,64,0,0,,256"
TILED, SYNCED = "k,sm_90,32,1,4096,,", "k,sm_90,32,1,0,,"


def failures(*args, **options):
    result = subprocess.run(
        [WARPFIT, "report", "-f", "json", *map(str, args)],
        capture_output=True,
        text=True,
        **options,
    )
    failed = [
        v["check"] for v in json.loads(result.stdout)["violations"] if v["name"] and not v["waiver"]
    ]
    assert result.returncode == bool(failed)
    return failed


@pytest.mark.parametrize(
    ("row", "flags", "expected"),
    [
        (LIGHT, "--check", []),
        ("k,sm_90,65,0,0,,", "--check", ["complete"]),
        (HEAVY, "--check", ["complete"]),
        (HEAVY, "--no-spills --spill-stores 0", ["complete"]),
        (HEAVY, "--check --threads 256", []),
        (HEAVY, "--check --threads 32x32", ["launch"]),
        (HEAVY, "--check --any-size k", []),
        (BOUNDED, "--check", []),
        (LIGHT, "--check --smem-per-thread 256", ["complete"]),
        (LIGHT, "--min-occupancy 10", ["complete"]),
        (BOUNDED, "--min-occupancy 10", ["complete"]),
        (REQUIRED, "--min-occupancy 50", []),
        (LIGHT, "--min-occupancy 50 --threads 256", []),
        (LIGHT, "--min-occupancy 51", ["occupancy"]),
        (TILED, "--min-occupancy 50 --threads 256", []),
        (SYNCED, "--check", []),
        (SYNCED, "--min-occupancy 50 --threads 64", ["complete"]),
        (SYNCED, "--min-occupancy 50 --any-size k", ["complete"]),
        (SYNCED, "--min-occupancy 50 --threads 64 --dynamic-smem 0", []),
        (SYNCED, "--min-occupancy 50 --threads 64 --dynamic-smem 48K", ["occupancy"]),
    ],
)
def test_flags(row, flags, expected):
    assert failures(*flags.split(), input=HEADER + row) == expected


@pytest.mark.parametrize(
    ("row", "policy", "expected"),
    [
        (LIGHT, "min_occupancy\n*,Why.,25", ["complete"]),
        (LIGHT, "min_occupancy,waive\n*,Why.,25,occupancy", []),
        (HEAVY, "waive\nk,Why.,launch", []),
        (TILED, "max_shared\n*,Why.,8K", []),
        (SYNCED, "max_shared\n*,Why.,8K", ["complete"]),
    ],
)
def test_policies(row, policy, expected, tmp_path):
    (tmp_path / "policy.csv").write_text(f"name,reason,{policy}\n")
    assert failures("--policy", tmp_path / "policy.csv", input=HEADER + row) == expected


def test_the_failure_names_the_kernels_and_the_remedy_once():
    table = f"{HEADER}{HEAVY}\nother{HEAVY[1:]}\n"
    errors = warpfit("report", "--check", input=table, status=1).stderr
    assert "k on sm_90" in errors and "other on sm_90" in errors and "above 256 threads" in errors
    assert errors.count("--format launches") == 1


def test_more_static_shared_memory_beside_an_unknown_dynamic_part_is_no_pass(tmp_path):
    def diff(*flags, status):
        for name, size in (("old", 0), ("new", 64)):
            row = {"name": "k", "arch": "sm_90", "registers": 32, "static_smem": size}
            row["code_facts"] = "ptx shared_memory dynamic_shared"
            (tmp_path / name).write_text(json.dumps({"schema": 1, "kernels": [row]}))
        warpfit("diff", "old", "new", "--threads", 256, *flags, cwd=tmp_path, status=status)

    diff(status=1)
    diff("--dynamic-smem", 1024, status=0)


SHARING = """
#define SWAP(s) s[threadIdx.x] = p[threadIdx.x]; __syncthreads(); p[threadIdx.x] += s[1];
extern "C" __global__ void k(float *p) { %s }
"""
STATIC, DYNAMIC = "__shared__ float a[65]; SWAP(a)", "extern __shared__ float b[]; SWAP(b)"


@needs("nvcc")
@pytest.mark.parametrize("output", ["-c", "-cubin"])
@pytest.mark.parametrize(
    ("body", "expected"),
    [(STATIC, []), (DYNAMIC, ["complete"]), (f"{STATIC} {DYNAMIC}", ["complete"])],
    ids=["static", "dynamic", "both"],
)
def test_the_code_shows_that_dynamic_shared_memory_is_needed(output, body, expected, tmp_path):
    (tmp_path / "k.cu").write_text(SHARING % body)
    subprocess.run(["nvcc", "-arch=sm_90", output, "k.cu", "-o", "k"], cwd=tmp_path, check=True)
    warpfit("report", "k", "-o", "saved.json", cwd=tmp_path)
    for name in ("k", "saved.json"):
        assert failures(name, "--threads", 64, "--min-occupancy", 50, cwd=tmp_path) == expected
