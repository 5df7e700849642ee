"""Kernels whose dependence on the block size is known, because they were built to have it."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

PRELUDE = r"""
#include <cooperative_groups.h>
#include <cstdio>
#include <vector>
namespace cg = cooperative_groups;
typedef unsigned U;
#define TX threadIdx.x
#define TY threadIdx.y
#define BX blockIdx.x
#define BY blockIdx.y
#define DX blockDim.x
#define DY blockDim.y
#define TILE cg::tiled_partition<32>(cg::this_thread_block())
__device__ __noinline__ U place() { return BX * DX + TX; }
__device__ __noinline__ U rank() { return TX; }
__device__ __noinline__ U stir(U v) { return v * 2654435761u + (v >> 7); }
"""

# Each line of its input is a launch. It prints a digest of all that the launch could write to.
MAIN = r"""
int main() {
  std::vector<U> host(1 << 16);
  const size_t bytes = host.size() * sizeof(U);
  U *out, index, n, gx, gy, bx, by;
  cudaMalloc(&out, bytes);
  while (scanf("%u %u %u %u %u %u", &index, &n, &gx, &gy, &bx, &by) == 6) {
    unsigned long long digest = 0;
    cudaMemset(out, 0, bytes);
    table[index]<<<dim3(gx, gy), dim3(bx, by)>>>(out, n);
    if (cudaGetLastError() || cudaMemcpy(host.data(), out, bytes, cudaMemcpyDeviceToHost)) return 1;
    for (U word : host) digest = (digest ^ word) * 1099511628211ull + 1;
    printf("%llx\n", digest);
  }
}
"""

# Ways to write a thread's place in the grid.
PLACES = [
    "BX * DX + TX",
    "TX + DX * BX",
    "(U)((size_t)BX * DX + TX)",
    "(BX + 1) * DX - (DX - TX)",
    "__umul24(BX, DX) + TX",
    "place()",
    "(U)cg::this_grid().thread_rank()",
]

# The same at any size, at any number of whole warps, and at only one size.
STEADY = ["i", "n", "i / 3", "i * i", "stir(i)", "i % 7", "(U)sqrtf(i)"]
OF_WARP = [
    "(TX & 31)",
    "TX % 32",
    "(BX * (DX / 32) + TX / 32)",
    "__shfl_xor_sync(__activemask(), i, 0)",
    "(BX * TILE.meta_group_size() + TILE.meta_group_rank())",
]
OF_BLOCK = [
    "TX",
    "BX",
    "DX",
    "gridDim.x",
    "rank()",
    "TX / 32",
    "(TX & 63)",
    "(TX == 0)",
    "(TX < DX / 2)",
    "BX * DX",
    "(BX * DX + (DX - 1 - TX))",
    "(BX * 128 + TX)",
    "min(TX, 40u)",
    "(BX * DX * 2 + TX)",
    "((BX * DX) ^ TX)",
    "(U)(float)TX",
    "((BX * DX + TX) % DX)",
    "(BX * ((DX + 63) / 64) + TX / 64)",
    "__syncthreads_count(1)",
]
RAW = ["TX", "BX", "DX", "gridDim.x", "BX * DX", "gridDim.x * DX", "32u", "31u", "5u", "i"]

# How the value reaches memory.
USES = [
    "out[i] = {0};",
    "U sum = 0; for (U k = 0; k < n % 5 + 2; k++) sum = sum * 3 + ({0}); out[i] = sum;",
    "atomicAdd(&out[stir({0}) % 999], i);",
    "if (stir({0}) & 256) out[i] = 1; else out[i + 20000] = 2;",
    "U v[4] = {{1, 2, 3, 4}}; v[i % 4] = {0}; out[i] = v[(i + n) % 4] + v[i % 4];",
]


@dataclass
class Kernel:
    """`kind` is "free", "warps", "dependent", or "wild" for one whose dependence nobody knows."""

    name: str
    kind: str
    body: str
    is_checked: bool = True
    is_flat: bool = True


def combine(rng: random.Random, atoms: list[str], operators: str, depth: int) -> str:
    if depth == 0:
        return rng.choice(atoms)
    left, right = (combine(rng, atoms, operators, rng.randrange(depth)) for _ in range(2))
    operator = rng.choice(operators.split())
    return f"({left} >> 5)" if operator == ">>" else f"(({left}) {operator} ({right}))"


def make_value(rng: random.Random, kind: str) -> str:
    if kind == "wild":
        return combine(rng, RAW, "+ + - * & | >>", 3)
    extra = {"free": STEADY, "warps": OF_WARP, "dependent": OF_BLOCK}[kind]
    return f"{combine(rng, STEADY, '+ - * ^', 2)} + 1000003u * {rng.choice(extra)}"


def make_kernel(rng: random.Random, name: str) -> Kernel:
    kind = rng.choice(["free", "free", "warps", "dependent", "dependent", "wild", "wild"])
    value = make_value(rng, kind)
    use, place = rng.choice(USES).format(value), rng.choice(PLACES)
    frame = rng.choice(["check", "return", "bare", "stride", "plane"])
    if "__syncthreads" in value or (kind == "warps" and frame == "plane"):
        frame = "bare"
    body = {
        "check": f"U i = {place}; if (i < n) {{ {use} }}",
        "return": f"U i = {place}; if (i >= n) return; {use}",
        "bare": f"U i = {place}; {use}",
        "stride": f"for (U i = BX * DX + TX; i < 3 * n; i += gridDim.x * DX) {{ {use} }}",
        "plane": "U x = BX * DX + TX, y = BY * DY + TY, i = y * 1536 + x; "
        f"if (x < n / 4 && y < 3) {{ {use} }}",
    }[frame]
    return Kernel(name, kind, body, frame != "bare", frame != "plane")


# Kernels that are free, and seem to have a bounds check or a grid-stride loop, but are right only
# at their own total of threads. {v} is a value, {w} and {h} are the totals along x and y, and n is
# {w}.
STRIDE = "i += gridDim.x * DX"
TRAPS = {
    "slab": "U i = 100 + BX * DX + TX; if (i < 9 * n) out[i] += {v};",
    "flat": "U i = (BY * DY + TY) * n + BX * DX + TX; if (i < n * {h}) atomicAdd(&out[i], {v});",
    "panel": "U x = BX * DX + TX, i = BY * 2048 + x; if (x <= BY + n + 500) out[i] += {v};",
    "turns": "U i = BX * DX + TX; for (U k = 0; k < n / {w} * 3 && i < 3 * n; k++, {stride}) "
    "out[i] += {v};",
    "scan": "for (U i = BX * DX + TX; i < 3 * n; {stride}) out[i + n] += out[i] + {v};",
    "clear": "U id = BX * DX + TX; if (id < n) out[40000 + id] = 1; "
    "for (U i = id; i < 3 * n; {stride}) out[i] += {v};",
    "serial": "for (U i = BX * DX + TX; i < 999 * n; {stride}) out[stir(i) % 7] += {v};",
}


@dataclass
class Trap:
    """`block` and `grid` are the launch that it was written for."""

    name: str
    kind: str
    body: str
    block: tuple[int, int]
    grid: tuple[int, int]


def make_trap(rng: random.Random, name: str) -> Trap:
    kind = rng.choice(list(TRAPS))
    block, grid = (rng.choice([32, 48, 80, 96, 100, 160]), 1), (rng.randrange(12, 60), 1)
    if kind == "flat":
        block = rng.choice([(10, 10), (12, 8), (16, 6), (8, 8)])
        grid = (rng.randrange(3, 20), rng.randrange(3, 17))
    elif kind == "panel":
        grid = (rng.randrange(2, 7), rng.randrange(2, 30))
    elif kind == "serial":
        block, grid = (1, 1), (1, 1)
    width, height = block[0] * grid[0], block[1] * grid[1]
    value = f"(({make_value(rng, 'free')}) | 1)"
    return Trap(
        name, kind, TRAPS[kind].format(v=value, w=width, h=height, stride=STRIDE), block, grid
    )


K = TypeVar("K", Kernel, Trap)


def generate(seed: int, count: int, make: Callable[[random.Random, str], K]) -> tuple[list[K], str]:
    """The kernels, and the source of a program that launches them."""
    rng = random.Random(seed)
    kernels = [make(rng, f"k{index}") for index in range(count)]
    lines = [f'extern "C" __global__ void {k.name}(U *out, U n) {{ {k.body} }}' for k in kernels]
    table = f"void (*table[])(U *, U) = {{{', '.join(k.name for k in kernels)}}};"
    return kernels, "\n".join([PRELUDE, *lines, table, MAIN])
