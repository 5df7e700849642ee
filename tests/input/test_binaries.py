"""Binaries and directories, with no toolkit installed."""

import json
import os
import random
import shutil
import struct
import subprocess

import pytest
from peers import BINARIES, DATA, figures, read_ptxas
from support import WARPFIT, kernels, warpfit

CALLER = "_Z6callerILi32EEvPfi"
CUBIN = BINARIES / "13-sm_90a.cubin"
FINAL = [
    "12.0-sm_90a.cubin",
    "12.0-lz4.fatbin",
    "12.9-sm_100a.cubin",
    "13-sm_90a.cubin",
    "13-sm_120f.cubin",
    "13-zstd.o",
]


@pytest.mark.parametrize("name", FINAL)
def test_figures_are_those_of_ptxas(name):
    logged = read_ptxas((BINARIES / f"{name}.txt").read_text())
    rows = kernels("report", BINARIES / name, env={"PATH": ""})
    assert sorted(figures(rows)) == sorted(
        (*key, value["registers"], value["static_smem"]) for key, value in logged.items()
    )


@pytest.mark.parametrize("name", [*FINAL, "13-linked.so", "13-unlinked.o"])
def test_attributes_are_those_of_the_source(name):
    rows = kernels("report", BINARIES / name)
    assert len(rows) in (5, 10)
    for row in rows:
        has_clusters = row["arch"] not in ("sm_52", "sm_86")
        assert row["max_threads"] == (192 if row["name"] == "bounded" else None)
        assert row["cluster"] == (4 if row["name"] == "clustered" and has_clusters else None)
        assert row["barriers"] == {"bounded": 1, "dynamic": 4, CALLER: 1}.get(row["name"], 0)
        if row["name"] == "bounded":
            assert row["static_smem"] == 640 * 4


def test_a_linked_library_has_the_figures_of_nvlink():
    assert "used 60 registers, used 1 barriers, 104 stack, 1152 bytes smem" in (
        (BINARIES / "13-linked.so.txt").read_text()
    )
    caller = [row for row in kernels("report", BINARIES / "13-linked.so") if row["name"] == CALLER]
    assert figures(caller) == [(CALLER, "sm_90", 60, 32 * 4)]
    assert caller[0]["stack"] == 104


def test_an_unlinked_object_warns_and_yields_to_its_program():
    assert "not linked yet" in warpfit("report", BINARIES / "13-unlinked.o").stderr
    assert kernels("report", BINARIES / "13-unlinked.o", BINARIES / "13-linked.so") == kernels(
        "report", BINARIES / "13-linked.so"
    )


def test_an_archive_is_its_members():
    members = kernels("report", BINARIES / "13-zstd.o", BINARIES / "13-unlinked.o")
    assert figures(kernels("report", BINARIES / "13-archive.a")) == figures(members)


def test_a_binary_on_stdin():
    with subprocess.Popen(["cat", CUBIN], stdout=subprocess.PIPE) as cat:
        assert figures(kernels("report", "-", stdin=cat.stdout)) == figures(
            kernels("report", CUBIN)
        )


@pytest.mark.parametrize(
    ("path", "message"),
    [(BINARIES / "13-ptx-only.fatbin", "PTX only"), (shutil.which("ls"), "no CUDA code")],
)
def test_a_binary_without_kernels_says_why(path, message):
    assert message in warpfit("report", path, status=2).stderr


@pytest.mark.parametrize("name", ["12.0-lz4.fatbin", "13-zstd.o", "13-archive.a", CUBIN.name])
def test_a_cut_binary_is_never_silently_short(name, tmp_path):
    whole = (BINARIES / name).read_bytes()
    wanted = figures(kernels("report", BINARIES / name))
    for length in random.Random(1).sample(range(16, len(whole)), 60):
        (tmp_path / name).write_bytes(whole[:length])
        result = subprocess.run(
            [WARPFIT, "report", "--format", "json", tmp_path / name], capture_output=True, text=True
        )
        assert result.returncode in (0, 2)
        found = figures(json.loads(result.stdout)["kernels"]) if result.returncode == 0 else []
        assert set(found) <= set(wanted)
        assert found == wanted or "cut short" in result.stderr


def claim_unpacked_size(size):
    """The first cubin of a fat binary, in a fat binary of its own, said to unpack to `size`."""
    whole = (BINARIES / "12.0-lz4.fatbin").read_bytes()
    header_size, payload_size = struct.unpack_from("<IQ", whole, 20)
    entry = bytearray(whole[16 : 16 + header_size + payload_size])
    struct.pack_into("<Q", entry, 56, size)
    return whole[:8] + struct.pack("<Q", len(entry)) + entry


@pytest.mark.parametrize(
    ("size", "copies", "message"),
    [((1 << 29) + 1, 1, "limit of 512 MiB"), (1 << 27, 3, "unpack to"), (100, 1, "damaged")],
)
def test_unpacking_is_limited(size, copies, message, tmp_path):
    (tmp_path / "a.fatbin").write_bytes(claim_unpacked_size(size) * copies)
    assert message in warpfit("report", tmp_path / "a.fatbin", status=2).stderr


def test_one_bad_cubin_leaves_the_others(tmp_path):
    whole = (BINARIES / "12.0-lz4.fatbin").read_bytes()
    (tmp_path / "a.fatbin").write_bytes(claim_unpacked_size(100) + whole)
    assert len(kernels("report", tmp_path / "a.fatbin")) == 10
    assert "kernels may be missing" in warpfit("report", tmp_path / "a.fatbin").stderr


@pytest.mark.parametrize(("mib", "limit"), [(1280, "1,280 MiB"), (65536, "64 GiB")])
def test_file_sizes_are_limited(mib, limit, tmp_path):
    with open(tmp_path / "sparse", "wb") as file:
        file.truncate((mib << 20) + 1)
    assert f"limit of {limit}" in warpfit("report", tmp_path / "sparse", status=2).stderr


def test_a_triton_cache_brings_the_launch(tmp_path):
    folder = tmp_path / "cache" / "ABC123"
    folder.mkdir(parents=True)
    shutil.copy(CUBIN, folder / "bounded.cubin")
    shutil.copy(DATA / "tables" / "triton.json", folder / "bounded.json")
    (folder / "__grp__bounded.json").write_text('{"child_paths": {}}')
    for path in (tmp_path, folder / "bounded.json", folder / "bounded.cubin"):
        row = next(row for row in kernels("report", path) if row["name"] == "bounded")
        assert (row["threads"], row["required_threads"], row["dynamic_smem"]) == (128, 128, 98304)
        assert row["file"] == str(folder / "bounded.cubin")

    (folder / "bounded.json").write_text('{"num_warps": 4, "shared": -1}')
    assert "shared is not a whole number" in warpfit("report", tmp_path).stderr


def test_a_directory_is_searched_but_nothing_in_it_is_compiled(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    shutil.copy(BINARIES / "kernels.cu", tmp_path)
    shutil.copy(shutil.which("ls"), tmp_path)
    (tmp_path / "notes.log").write_text("nothing here\n")
    assert "only if you name it" in warpfit("report", tmp_path, status=2).stderr

    shutil.copy(CUBIN, tmp_path / "sub" / os.fsdecode(b"caf\xe9"))
    shutil.copy(DATA / "logs" / "01_basic.log", tmp_path)
    (tmp_path / "cut.cubin").write_bytes(CUBIN.read_bytes()[:999])
    report = json.loads(warpfit("report", "--format", "json", tmp_path).stdout)
    assert [row["file"] for row in report["kernels"]] == (
        [f"{tmp_path}/01_basic.log"] * 3 + [f"{tmp_path}/sub/caf\ufffd"] * 5
    )
    assert [text.split(":")[0] for text in report["warnings"]] == [f"{tmp_path}/cut.cubin"]


@pytest.mark.parametrize(("depth", "status"), [(64, 0), (65, 2)])
def test_directory_depth_is_limited(depth, status, tmp_path):
    folder = tmp_path.joinpath(*"d" * depth)
    folder.mkdir(parents=True)
    shutil.copy(CUBIN, folder)
    assert ("limit of 64" in warpfit("report", tmp_path, status=status).stderr) == (status == 2)
