"""Small CUDA sources for the tests of advice."""

import shutil
from pathlib import Path
from typing import Any

from support import compile_once, kernels

# A body that wants 128 registers, and works at any block size.
HUNGRY = """{
  float v[100];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  p += i;
  _Pragma("unroll") for (int k = 0; k < 100; k++) v[k] = ((volatile float *)p)[k * 1024];
  _Pragma("unroll") for (int k = 0; k < 100; k++) ((volatile float *)p)[k * 1024] = v[99 - k];
}"""

# A body that takes as many registers as it is allowed, and needs few.
GREEDY = """{
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float s = 0;
  _Pragma("unroll") for (int k = 0; k < 128; k++) s = s * s + __ldg(p + i + k * n);
  p[i] = s;
}"""


def compile_source(folder: Path, source: str, output: str, *flags: str) -> str:
    """Writes k.cu, compiles it to `output`, and returns the log."""
    (folder / "k.cu").write_text(source)
    built, log = compile_once(source, "-Xptxas=-v", *flags)
    shutil.copy(built, folder / output)
    return log


def by_name(*args: object, **options: Any) -> dict[str, dict[str, Any]]:  # noqa: ANN401
    """The rows of a report, by the name that the source gives each kernel."""
    rows = kernels("report", *args, **options)
    return {row["demangled"].split("(")[0].removeprefix("void "): row for row in rows}
