"""Large launch tables, large JSON, and input at and beyond the limits, all in 2 GB."""

import csv
import random
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from bench_input import write_log
from costs import CAP_BYTES, Cost, measure, report, show
from input.peers import BINARIES, find_library
from support import EXAMPLES, WARPFIT, kernels, warpfit

MAX_KERNELS = 500_000
MIB = 1 << 20


def write_table(path: Path, names: list[str]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("name", "threads"), *((name, 128) for name in names)])
    return path


def time_tables(folder: Path, library: Path) -> list[bool]:
    rows = kernels("report", library)
    symbols, titles = (sorted({row[key] for row in rows}) for key in ("name", "demangled"))
    chosen = random.Random(1)
    tables = {
        "5,000 of its symbols": chosen.sample(symbols, min(5000, len(symbols))),
        "5,000 of its C++ names": chosen.sample(titles, min(5000, len(titles))),
        "100 globs": [f"*{title[len(title) // 3 :][:12]}*" for title in chosen.sample(titles, 100)],
    }
    results = []
    for what, names in tables.items():
        alone, cost = report(library), report(library, write_table(folder / "table.csv", names))
        results.append(show(f"libcusparse and {what}", cost.seconds, alone.seconds, "s", "it", 2))
    return results


def weigh_json(folder: Path, library: Path) -> bool:
    warpfit("report", library, "-o", folder / "report.json")
    size = (folder / "report.json").stat().st_size
    cost = report(folder / "report.json", runs=1)
    return show("its JSON, memory", cost.kib / 1024, size / MIB, "MiB", "the file", 3)


def make_bomb() -> bytes:
    """A fat binary of 4,000 cubins that each claim to unpack to 400 MiB."""
    whole = (BINARIES / "12.0-lz4.fatbin").read_bytes()
    header_size, payload_size = struct.unpack_from("<IQ", whole, 20)
    entry = bytearray(whole[16 : 16 + header_size + payload_size])
    struct.pack_into("<Q", entry, 56, 400 * MIB)
    return whole[:8] + struct.pack("<Q", len(entry) * 4000) + entry * 4000


def fits(what: str, cost: Cost, status: int) -> bool:
    print(
        f"{what}: {'refused' if cost.status == 2 else 'read'} in {cost.seconds:.3g} s and "
        f"{cost.kib / 1024:.0f} MiB, {cost.kib * 1024 / CAP_BYTES:.2f}x the cap: "
        f"{'met' if cost.status == status else 'MISSED'}",
        flush=True,
    )
    return cost.status == status


def try_limits(folder: Path) -> list[bool]:
    path = folder / "input"
    endless = measure(["sh", "-c", 'yes | "$0" report -', WARPFIT], runs=1)
    results = [fits("an endless pipe", endless, 2)]
    path.write_bytes(make_bomb())
    results.append(fits("a fat binary that unpacks to 1.5 TiB", report(path, runs=1), 2))
    path.write_text(write_log(MAX_KERNELS + 1))
    results.append(fits("a log of 500,001 kernels", report(path, runs=1), 2))
    path.write_text(write_log(MAX_KERNELS))
    for form in ("table", "json"):
        cost = measure([WARPFIT, "report", path, "-f", form, "-o", folder / form], runs=1)
        results.append(fits(f"a log of 500,000 kernels, as {form}", cost, 0))
    results.append(fits("that JSON", report(folder / "json", runs=1), 0))
    results.append(
        fits("a diff of two such logs", measure([WARPFIT, "diff", path, path], runs=1), 0)
    )
    return results


def time_bounds(folder: Path) -> bool:
    """One of a module's 46 kernels, beside assembling all of them once."""
    parameters = "const float *, const float *, const float *, float *, int, int"
    instance = f"template __global__ void attention<{{}}>({parameters});\n"
    sizes = [size for size in range(24, 66) if size not in (32, 64)]
    source = (EXAMPLES / "kernels.cu").read_text() + "".join(map(instance.format, sizes))
    (folder / "many.cu").write_text(source)
    ptx = folder / "many.ptx"
    subprocess.run(["nvcc", "-ptx", "-arch=sm_90", folder / "many.cu", "-o", ptx], check=True)
    whole = measure(["ptxas", "-arch=sm_90", ptx, "-o", folder / "many.cubin"], runs=1)
    one = measure([WARPFIT, "bounds", ptx, "--kernel", "attention<32>"], runs=1)
    return one.status == 0 and show("bounds --kernel", one.seconds, whole.seconds, "s", "ptxas", 1)


def main() -> int:
    if not shutil.which("time"):
        print("size benchmarks: skipped; needs GNU time")
        return 0
    library = find_library("cusparse")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        results = try_limits(folder)
        if library is None:
            print("launch tables, JSON and bounds: skipped; needs the toolkit with libcusparse")
        else:
            results += [
                *time_tables(folder, library),
                weigh_json(folder, library),
                time_bounds(folder),
            ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
