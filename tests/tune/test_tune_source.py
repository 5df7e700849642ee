"""tune --build: what it finds, and what it must not be fooled by. The times are those of sim_time()
in kernels.c: 2,000 ns, plus 1 for each item and 40 for each block, and more above 256 threads."""

import subprocess

import pytest
from projects_to_tune import COPY_BACK, MAKEFILE, apply, changes, trace, tune, variants, write
from support import needs
from tuning import NEEDS_SIMULATION

pytestmark = [*NEEDS_SIMULATION, needs("make", "patch")]

TILED = "size_argument<<<N / TILE, TILE>>>({out, in, N, TILE});"


def time_ns(threads, n=16384):
    return 2000 + n + 40 * n // threads


def test_a_constant_in_a_header_is_found_tuned_and_patched(sim, tmp_path):
    project = write(tmp_path / "p", "#define TILE 128u", TILED + COPY_BACK + 'puts("PASS");')
    tuning, result = tune(sim, tmp_path, project)
    assert tuning["constants"] == [{"name": "TILE", "place": "tile.h:1", "value": "128"}]
    assert changes(tuning) == ["TILE 128 → 256 (tested)"]
    program = tuning["program"]
    assert (program["original_ns"], program["patched_ns"]) == (time_ns(128), time_ns(256))
    assert program["speedup"] == pytest.approx(time_ns(128) / time_ns(256), abs=1e-4)
    assert tuning["builds"] <= 64 and tuning["runs"] <= 240
    assert result.stderr.index("built up to 64 times") < result.stderr.index("TILE = 128")
    assert result.stdout == "PASS\n"

    apply(project, tuning["patch"]["diff"])
    assert (project / "tile.h").read_text().startswith("#define TILE 256u\n")
    subprocess.run(["make"], cwd=project, check=True)
    assert [row["time_ns"] for row in trace(sim, project)] == [time_ns(256)]


def test_constants_that_belong_together_change_together(sim, tmp_path):
    header = '#define TILE 128\n#define THREADS 128\nstatic_assert(TILE == THREADS, "one each");'
    body = "size_argument<<<N / TILE, THREADS>>>({out, in, N, TILE});" + COPY_BACK
    flags = ("--vary", "TILE=256", "--vary", "THREADS=256,2048")
    tuning, _ = tune(sim, tmp_path, write(tmp_path / "p", header, body), *flags)
    assert changes(tuning) == ["TILE 128 → 256 (tested)", "THREADS 128 → 256 (tested)"]
    tried = variants(tuning)
    assert tried["TILE 128 → 256"]["result"] == "not_built"
    assert "one each" in tried["TILE 128 → 256"]["detail"]
    assert tried["THREADS 128 → 2048"]["detail"] == "a block of 2,048 threads cannot launch"
    assert tuning["builds"] == 5


def test_a_flag_is_changed_where_the_makefile_sets_it(sim, tmp_path):
    makefile = "TILE ?= 128 # The tile.\nMORE = -DTILE=$(TILE)\n" + MAKEFILE
    project = write(tmp_path / "p", "", TILED + COPY_BACK, makefile)
    tuning, _ = tune(sim, tmp_path, project, "--vary", "TILE=256")
    assert "+TILE ?= 256 # The tile.\n" in tuning["patch"]["diff"]


TRAPS = {
    "an earlier launch's answer": (
        "flat<<<N / 256, 256>>>({out, in, N}); scale<<<X / 256, 256>>>({out, in, X});" + COPY_BACK,
        "scale leaves a part of its output unwritten",
    ),
    "an output of zeros": (
        "cudaMemcpy(in + 64, out, sizeof host - 256, cudaMemcpyDeviceToDevice);"
        "scale<<<X / 256, 256>>>({out, in, X});" + COPY_BACK,
        "scale leaves a part of its output unwritten",
    ),
    "a smaller problem": (
        "scale<<<X / 256, 256>>>({out, in, X});"
        "cudaMemcpy(host, out, X * sizeof(float), cudaMemcpyDeviceToHost);",
        "it copies back another amount of data",
    ),
    "a smaller problem with the same answer": (
        "float *a, *b; cudaMalloc(&a, 4 * X); cudaMalloc(&b, 4 * X);"
        "scale<<<X / 256, 256>>>({a, b, X}); cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost);",
        "it does less work: 50% of the bytes",
    ),
    "fewer launches": (
        "for (int i = 0; i < X / 4096; i++) scale<<<N / 256, 256>>>({out, in, N});" + COPY_BACK,
        "it launches scale 2 times in place of 4",
    ),
    "fewer steps": (
        "settled<<<N / 256, 256>>>({out, in, N, X / 2048});" + COPY_BACK,
        "it does less work: 50% of the arithmetic",
    ),
    "other results in a pitched copy": (
        "scale<<<X / 256, 256>>>({out, in, X});"
        "cudaMemcpy2DAsync(host, 64, out + 9000, 32, 16, 4, cudaMemcpyDeviceToHost);",
        "it copies back other results",
    ),
    "a failed check on the host": (
        f'scale<<<N / 256, 256>>>({{out, in, N}}); {COPY_BACK} puts(X == N ? "PASS" : "FAIL");',
        "it prints “FAIL”",
    ),
    "another sum on the host": (
        f"scale<<<N / 256, 256>>>({{out, in, N}}); {COPY_BACK}"
        'int sum = 0; for (int i = 0; i < X; i++) sum += 3 * !!host[i]; printf("sum %d", sum);',
        "it prints “sum 24576”",
    ),
    "a shorter file of results": (
        f"scale<<<N / 256, 256>>>({{out, in, N}}); {COPY_BACK}"
        'fwrite(host, 4, X, fopen("results.bin", "w"));',
        "it does not write the same to results.bin",
    ),
    "another exit status": (
        "scale<<<N / 256, 256>>>({out, in, N}); if (X != N) return 3;",
        "it exited with status 3",
    ),
    "a refused launch": (
        "flat<<<N / 256, 256>>>({out, in, N}); scale<<<X / N * 64, 256>>>({out, in, N});",
        "the driver refused a launch",
    ),
}


@pytest.mark.parametrize("trap", TRAPS)
def test_less_work_is_no_gain(sim, tmp_path, trap):
    body, detail = TRAPS[trap]
    project = write(tmp_path / "p", "#define X 16384", body)
    tuning, _ = tune(sim, tmp_path, project, "--vary", "X=8192")
    assert variants(tuning)["X 16384 → 8192"]["detail"] == detail
    assert "X" not in "".join(changes(tuning)) and "tile.h" not in tuning["patch"]["diff"]


def test_times_launches_paths_and_clocks_may_differ(sim, tmp_path):
    """The count of runs stands for a clock: it is the same in the first three, and then moves."""
    body = (
        TILED
        + COPY_BACK
        + 'printf("%s\\nT=%d\\n%d blocks\\nn,ms\\n7,%f\\n", argv[0], TILE, N / TILE, 1. / TILE);'
        + 'FILE *f = fopen(argv[1], "a"); fputc(1, f); printf("day %d\\n", ftell(f) > 3);'
        + 'fprintf(fopen("log", "w"), "%f took %f\\nsum %f", host[0], 1. / TILE, host[9]);'
    )
    project = write(tmp_path / "p", "#define TILE 128", body)
    program = ["./app", tmp_path / "runs"]
    tuning, _ = tune(sim, tmp_path, project, "--vary", "TILE=256", program=program)
    assert changes(tuning) == ["TILE 128 → 256 (tested)"]


def test_one_kernel_may_not_gain_at_the_cost_of_another(sim, tmp_path):
    second = "size_argument<<<N / (8192 / TILE), 8192 / TILE>>>({out, in, N, 8192 / TILE});"
    body = "unchecked<<<N / TILE, TILE>>>({out, in, N});" + second + COPY_BACK
    project = write(tmp_path / "p", "#define TILE 128", body)
    tuning, _ = tune(sim, tmp_path, project, "--vary", "TILE=256", "--kernel", "unchecked")
    expected = (time_ns(128) + time_ns(64)) / (time_ns(256) + time_ns(32))
    assert variants(tuning)["TILE 128 → 256"]["speedup"] == pytest.approx(expected, abs=1e-4)
    # The replay's block is written at the one site, which leaves the other kernel alone.
    assert changes(tuning) == ["unchecked, block 128 → 256 (proved)"]
    assert "unchecked<<<N / TILE / 2, TILE * 2>>>" in tuning["patch"]["diff"]


def test_an_original_that_differs_from_itself_gets_no_change(sim, tmp_path):
    seed = 'FILE *f = fopen("/dev/urandom", "r"); fread(host, 4, 9, f);'
    upload = "cudaMemcpy(in, host, 36, cudaMemcpyHostToDevice);"
    project = write(tmp_path / "p", "#define TILE 32", seed + upload + TILED + COPY_BACK)
    tuning, _ = tune(sim, tmp_path, project)
    assert tuning["outcome"] == "not_tuned" and not tuning["patch"]["diff"]
    assert "The original differs from itself" in tuning["reason"]


def test_a_kernel_that_writes_nothing_gets_no_change(sim, tmp_path):
    project = write(tmp_path / "p", "#define TILE 32", "idle<<<N / TILE, TILE>>>({out, in, N});")
    tuning, result = tune(sim, tmp_path, project, "--vary", "TILE=256")
    assert tuning["outcome"] == "no_gain" and not tuning["patch"]["diff"]
    assert "idle changes too little memory" in " ".join(result.stderr.split())


@pytest.mark.parametrize(
    ("flags", "outcome"), [((), "no_gain"), (("--tolerance", "1e-5"), "faster")]
)
def test_rounding_needs_a_tolerance(sim, tmp_path, flags, outcome):
    body = "rounding<<<N / TILE, TILE>>>({out, in, N});" + COPY_BACK
    project = write(tmp_path / "p", "#define TILE 32", body)
    tuning, _ = tune(sim, tmp_path, project, "--vary", "TILE=256", *flags)
    assert tuning["outcome"] == outcome
    assert flags or "a tolerance would accept" in variants(tuning)["TILE 32 → 256"]["detail"]


def test_float_atomics_are_allowed_their_own_variation(sim, tmp_path):
    fractions = "for (int i = 0; i < N; i++) host[i] = 1.0f / (1 + i % 977);"
    upload = "cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);"
    body = fractions + upload + "sums<<<N / TILE, TILE>>>({out, in, N});" + COPY_BACK
    tuning, _ = tune(
        sim, tmp_path, write(tmp_path / "p", "#define TILE 32", body), "--vary", "TILE=256"
    )
    assert changes(tuning) == ["TILE 32 → 256 (tested)"]


TRAITS = """
constexpr int kLanes = 64, kEach = 2;
template <int Threads_, int Items_> struct Traits {
  static constexpr int kThreads = Threads_;
  static constexpr int kItems = Items_;
};
enum { RADIUS = 3, WARP_SIZE = 32 };
const int PITCH = kLanes + 1;
#define UNROLL_BY (4)
template <class T> __global__ void unchecked(Arguments a) {
  __shared__ float halo[PITCH + 2 * RADIUS][WARP_SIZE];
  float mine[T::kItems];
  int block_sum = 1;
  for (int i = 0; i < UNROLL_BY; i++) mine[i % T::kItems] = a.in[i] + block_sum++;
  halo[threadIdx.x][0] = mine[a.n % T::kItems];
  a.out[threadIdx.x] = halo[a.n][0];
}
"""


def test_the_constants_that_shape_a_kernel_are_listed(sim, tmp_path):
    """The template is an overload of the kernel that runs. An original that changes its exit
    status ends the tuning after the list."""
    body = "dim3 block(128, 1), grid(N / block.x); unchecked<<<grid, block>>>({out, in, N});"
    project = write(tmp_path / "p", "", body + "if (argc > 1) launch({out, in, N});")
    launch = "void launch(Arguments a) { unchecked<Traits<kLanes, kEach>><<<1, kLanes>>>(a); }"
    text = (project / "app.cu").read_text()
    (project / "app.cu").write_text(text.replace("int main", f"{TRAITS}{launch}\nint main"))
    program = ["sh", "-c", "./app; test ! -e seen && touch seen"]
    tuning, _ = tune(sim, tmp_path, project, program=program)
    found = {constant["name"]: constant["value"] for constant in tuning["constants"]}
    assert found == {"block.x": "128", "kLanes": "64", "kEach": "2", "UNROLL_BY": "4"}
