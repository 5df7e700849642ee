"""What the window says of a block size: proved, kept or guessed."""

import subprocess

from support import EXAMPLES, needs, warpfit


@needs("nvcc")
def test_the_advice_tells_a_proof_from_a_guess(launch):
    window = launch("--arch", "sm_90", EXAMPLES / "kernels.cu")
    window.select("scale")
    window.sees("any block size works")
    window.select("softmax")
    window.sees("through shared memory")
    window.lacks("any block size works")


def test_an_export_counts_its_guesses(launch, log, tmp_path):
    window = launch(log)
    window.select("medium")
    window.write("export-to", "header", tmp_path / "sizes.h")
    window.sees("3 of 3 block sizes are assumed")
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
    window.sees("threads: guess")
    words = window.chart("Threads per block")
    assert "No block size is given" in words and "Now at" not in words
    window.enter("Threads per block", 96)
    window.lacks("threads: guess")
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
