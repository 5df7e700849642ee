"""Compiler output for the window tests."""

from support import ROOT

RECORDINGS = ROOT / "tests" / "data" / "recordings"


def entry(name: str, registers: int, smem: int = 0, arch: str = "sm_86", spills: int = 0) -> str:
    return (
        f"ptxas info    : Compiling entry function '{name}' for '{arch}'\n"
        f"ptxas info    : Function properties for {name}\n"
        f"    {spills} bytes stack frame, {spills} bytes spill stores, {spills} bytes spill loads\n"
        f"ptxas info    : Used {registers} registers, used 0 barriers, {smem} bytes smem, "
        "368 bytes cmem[0]\n"
    )


# An sm_86 SM holds 48 warps and 65,536 registers, which go to warps in units of 256 and are counted
# in fours. So `light` fits all 48, `medium` 32 (66.7%) and `heavy` 12 (25%).
LIGHT = entry("_Z5lightPf", 24)
MEDIUM = entry("_Z6mediumPf", 64, 4096)
HEAVY = entry("_ZN2ml5heavyILi64EEEvPf", 168)
BUILD = LIGHT + MEDIUM + HEAVY
WORST_FIRST = ["heavy<64>", "medium", "light"]
