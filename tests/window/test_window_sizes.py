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
