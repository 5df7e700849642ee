"""What the window says of a block size, and which one it exports."""

import json
import re
import subprocess

from logs import entry
from support import EXAMPLES, needs, warpfit


@needs("nvcc")
def test_the_advice_tells_a_proof_from_a_guess(launch):
    window = launch("--arch", "sm_90", EXAMPLES / "kernels.cu")
    window.select("scale")
    window.sees("any block size works")
    window.select("softmax")
    window.sees("through shared memory")
    window.lacks("any block size works")


def test_an_export_counts_the_kernels_without_a_size(launch, log, tmp_path):
    window = launch(log)
    window.select("medium")
    window.write("export-to", "header", tmp_path / "sizes.h")
    window.sees("No block size is known to work for 3 of 3 kernels. 2 of those")
    window.write("export-to", "launches", tmp_path / "table.csv")
    window.saved(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text() == warpfit("report", "-f", "launches", log).stdout


@needs("nvcc")
def test_the_code_of_a_large_binary_is_read_when_asked(launch, tmp_path):
    ptx = tmp_path / "k.ptx"
    subprocess.run(["nvcc", "-arch=sm_90", "-ptx", EXAMPLES / "kernels.cu", "-o", ptx], check=True)
    subprocess.run(["ptxas", "-arch=sm_90", ptx, "-o", tmp_path / "k.cubin"], check=True)
    ptx.write_text(ptx.read_text() + ".global .b8 padding;\n" * 500_000)
    images = ["--image3=kind=elf,sm=90,file=k.cubin", "--image3=kind=ptx,sm=90,file=k.ptx"]
    subprocess.run(["fatbinary", "--create=k.fatbin", *images], cwd=tmp_path, check=True)

    window = launch(tmp_path / "k.fatbin")
    window.select("scale")
    window.lacks("any block size works")
    window.press("Read Code")
    window.sees("any block size works")


def test_only_a_given_size_is_current(launch, log):
    window = launch(log)
    window.select("medium")
    window.sees("threads: example")
    words = window.chart("Threads per block")
    assert "No block size is given" in words and "Now at" not in words
    assert "Best occupancy" in words and "Recommended" not in words
    window.enter("Threads per block", 96)
    window.lacks("threads: example")
    assert "Now at 96 threads" in window.chart("Threads per block")


def test_a_launch_bound_shows_and_narrows_the_map(launch, tmp_path):
    (tmp_path / "k.csv").write_text(
        "name,arch,registers,max_threads,static_smem\nk,sm_90,64,128,512\n"
    )
    window = launch("k.csv")
    window.sees("At 128 threads: bound")
    assert window.value("Launch bound") == "128"
    assert "Kept: its launch bound: 128." in window.chart("Threads per block")

    window.keys("alt+2")
    assert "256 threads" not in window.chart("Occupancy")
    window.click(window.find("image", "Occupancy"), across=0.4)
    window.expect(lambda: window.value("Threads per block"), "64")


def export(window, folder, format):
    path = folder / f"export-{len(list(folder.iterdir()))}"
    window.write("export-to", format, path)
    window.saved(path)
    return path.read_text()


def macros(window, folder):
    return dict(re.findall(r"#define WARPFIT_(\w+) (\d+)", export(window, folder, "header")))


def test_a_typed_size_is_exported_for_every_architecture_and_is_kept(launch, tmp_path):
    (tmp_path / "k.log").write_text(entry("k", 32, 512) + entry("k", 40, 512, arch="sm_90"))
    window = launch("k.log")
    window.enter("Threads per block", "32x32")
    window.sees("Keep 1,024 threads, as 32x32")
    expected = {"K_THREADS": "1024", "K_BLOCK_X": "32", "K_BLOCK_Y": "32", "K_BLOCK_Z": "1"}
    assert macros(window, tmp_path).items() >= expected.items()

    window.keys("ctrl+s")
    window.choose_file("Save Workspace", tmp_path / "k.warpfit")
    window.saved(tmp_path / "k.warpfit")
    again = launch("k.warpfit")
    again.sees("Keep 1,024 threads")
    assert macros(again, tmp_path).items() >= expected.items()


def test_the_calculator_exports_the_size_that_it_shows(launch, tmp_path):
    window = launch("--arch", "sm_90")
    window.enter("Threads per block", "32x32")
    window.sees("1 block")
    found = macros(window, tmp_path)
    assert (found["KERNEL_THREADS"], found["KERNEL_BLOCK_Y"]) == ("1024", "32")


@needs("nvcc")
def test_a_typed_size_wins_over_a_proved_one(launch, tmp_path):
    window = launch("--arch", "sm_90", EXAMPLES / "kernels.cu")
    window.select("scale")
    window.enter("Threads per block", 512)
    window.sees("4 blocks")
    assert macros(window, tmp_path)["SCALE_THREADS"] == "512"


def test_what_is_only_tried_is_not_exported_until_it_is_confirmed(launch, log, tmp_path):
    window = launch(log)
    window.select("medium")
    window.press("Try: next step")
    window.enter("Shared memory per block", "8K")
    window.expect(lambda: window.value("Threads per block"), "256")
    assert "MEDIUM_THREADS" not in macros(window, tmp_path)
    assert json.loads(export(window, tmp_path, "json")) == json.loads(
        warpfit("report", "-f", "json", log).stdout
    )
    window.enter("Threads per block", 256)
    window.sees("Keep 256 threads")
    assert macros(window, tmp_path)["MEDIUM_THREADS"] == "256"


def test_the_switch_vouches_for_every_build_of_a_kernel(launch, tmp_path):
    (tmp_path / "k.log").write_text(entry("k", 32, 512) + entry("k", 32, 512, arch="sm_90"))
    window = launch("k.log")
    window.sees("No size is recommended", "Works at any size")
    switch = window.find("check box|toggle button|switch", "Works at any size")
    window.click(switch)
    window.sees("Recommended: 256 threads", "You vouch")
    assert macros(window, tmp_path)["K_THREADS"] == "256"
    window.click(switch)
    window.sees("No size is recommended")
    assert "K_THREADS" not in macros(window, tmp_path)


@needs("nvcc")
def test_a_binary_is_swept_and_then_offers_its_cap(launch, desktop, tmp_path):
    (tmp_path / "k.cu").write_text(
        """__global__ void __launch_bounds__(256, 2) k(float *p, int n) {
          float s = 0;
          _Pragma("unroll") for (int k = 0; k < 128; k++)
            s = s * s + __ldg(p + threadIdx.x + k * n);
          p[threadIdx.x] = s; }"""
    )
    subprocess.run(["nvcc", "-arch=sm_90", "-c", "k.cu"], cwd=tmp_path, check=True)
    window = launch("k.o")
    window.sees("needs 80 registers or fewer")
    window.lacks("__launch_bounds__(256, 3)")
    window.press("Sweep Bounds")
    window.sees("Compiled with that cap", "spills nothing")
    window.press("Copy Code")
    window.expect(desktop.get_clipboard, "__launch_bounds__(256, 3)")
