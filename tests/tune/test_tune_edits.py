"""One edit serves every launch of a definition, for as long as its code stays the same."""

import json
import re
import shutil
import subprocess

import pytest
from support import ROOT, kernels, warpfit
from tuning import HERE, NEEDS_SIMULATION, keeps_launch, outcomes, threads, tunings

pytestmark = NEEDS_SIMULATION

FIRST, SECOND = "_Z4pairILi1EEv9Arguments", "_Z4pairILi2EEv9Arguments"


def time_ns(n, block, slowdown=1):
    """By kernels.h, for blocks of up to 256 threads."""
    return slowdown * (2000 + n + 40 * n // block)


@pytest.mark.parametrize("small", ["n=96", "n=96 graph", "n=96 block=96"])
def test_a_block_must_divide_every_launch(sim, tmp_path, small):
    saved, _ = sim.run(tmp_path, "--", *sim.command("unchecked count=5", f"unchecked {small}"))
    tuning = tunings(saved)["unchecked"]
    assert keeps_launch(tuning) and tuning["outcome"] == "no_gain"
    assert any("would also reach its launch <<<" in note for note in tuning["notes"])


def test_the_best_block_that_divides_every_launch_wins(sim, tmp_path):
    saved, _ = sim.run(tmp_path, "--", *sim.command("unchecked count=5", "unchecked n=1152"))
    tuning = tunings(saved)["unchecked"]
    assert (threads(tuning["best"]), tuning["evidence"]) == (128, "proved")
    assert saved["predicted_gpu_time_ns"] == pytest.approx(
        5 * time_ns(16384, 128) + time_ns(1152, 128), abs=5
    )


def test_rounding_up_one_launch_is_tested_there(sim, tmp_path):
    saved, _ = sim.run(tmp_path, "--", *sim.command("scale count=5", "scale n=1120"))
    tuning = tunings(saved)["scale"]
    assert (threads(tuning["best"]), tuning["evidence"]) == (256, "tested")
    assert "must be a multiple" not in tuning["edit"]


@pytest.mark.parametrize(
    "other", ["scale n=1120 graph", "scale n=2000 grid=35"], ids=["not replayed", "would do more"]
)
def test_rounding_up_needs_a_test_that_passes(sim, tmp_path, other):
    saved, _ = sim.run(tmp_path, "--", *sim.command("scale count=50", other))
    assert keeps_launch(tunings(saved)["scale"])


@pytest.mark.parametrize(("counts", "block"), [((3, 3), 128), ((1, 9), 128), ((200, 1), 256)])
def test_the_instances_of_a_template_get_the_edit_that_is_best_in_all(sim, tmp_path, counts, block):
    command = sim.command(f"{FIRST} count={counts[0]}", f"{SECOND} count={counts[1]}")
    saved, result = sim.run(tmp_path, "--", *command)
    first, second = (tunings(saved)[name] for name in (FIRST, SECOND))
    assert threads(first["best"]) == threads(second["best"]) == block
    assert first["edit"] == second["edit"] and result.stderr.count("pair<...><<<") == 1
    assert saved["predicted_gpu_time_ns"] == pytest.approx(
        counts[0] * time_ns(16384, block)
        + counts[1] * time_ns(16384, block, 3 if block > 128 else 1),
        rel=1e-4,
    )
    assert tunings({"kernels": kernels("report", tmp_path / "tuned.json")}) == tunings(saved)


def test_an_instance_that_was_not_asked_for_still_counts(sim, tmp_path):
    command = sim.command(f"{FIRST} count=3", f"{SECOND} count=3")
    saved, _ = sim.run(tmp_path, "--kernel", "pair<1>", "--", *command)
    assert threads(tunings(saved)[FIRST]["best"]) == 128


def test_a_footprint_that_the_driver_cannot_compile_is_assembled(sim, tmp_path):
    tuning = sim.tune(tmp_path, "strided", variables={"SIM_OLD_DRIVER": 1})
    assert tuning["best"]["grid_rule"] == "per_sm"


def test_without_a_footprint_the_launch_stays(sim, tmp_path):
    (tmp_path / "cat").symlink_to(shutil.which("cat"))
    tuning = sim.tune(tmp_path, "scale", variables={"SIM_OLD_DRIVER": 1, "PATH": tmp_path})
    assert {threads(variant) for variant in tuning["variants"]} == {32}
    assert any("could not be checked" in note for note in tuning["notes"])


class TestAfterARebuild:
    @pytest.fixture(scope="class")
    def tuned(self, sim, tmp_path_factory):
        folder = tmp_path_factory.mktemp("tuned")
        sim.run(folder, "--", *sim.command("unchecked", "scale"))
        return folder / "tuned.json"

    def rebuild(self, folder, old, new):
        source = (HERE / "kernels.c").read_text()
        assert old in source
        (folder / "k.cu").write_text(source.replace(old, new))
        command = ["nvcc", "-arch=sm_90", "-fatbin", f"-I{HERE}", "k.cu", "-o", "k.fatbin"]
        subprocess.run(command, cwd=folder, check=True)
        return folder / "k.fatbin"

    @pytest.mark.parametrize(
        "body",
        [
            "STORE (a.out[PLACE], LOAD (a.in[PLACE]) + 5);",
            "__shared__ float s[32]; s[threadIdx.x] = a.in[PLACE]; SYNC (); a.out[PLACE] = s[0];",
        ],
        ids=["same figures", "other figures"],
    )
    def test_only_the_kernel_that_changed_loses_its_tuning(self, tuned, tmp_path, body):
        old = "(unchecked) { STORE (a.out[PLACE], LOAD (a.in[PLACE]) + 1); }"
        binary = self.rebuild(tmp_path, old, f"(unchecked) {{ {body} }}")
        saved = {"kernels": kernels("report", tuned, binary)}
        assert outcomes(saved) == {"unchecked": "not_tuned", "scale": "faster"}
        stale = tunings(saved)["unchecked"]
        assert (stale["evidence"], stale["edit"]) == (None, None) and stale["variants"]
        header = warpfit("report", tuned, binary, "-f", "header").stdout
        assert "WARPFIT_SCALE_GRID_X" in header and not re.search(r"UNCHECKED\w*_GRID_X", header)
        assert "No tuned macros. Its code has changed since it was tuned." in header

    def test_a_tuning_names_the_code_of_its_row(self, tuned):
        for row in json.loads(tuned.read_text())["kernels"]:
            assert re.fullmatch("crc32:[0-9a-f]{8}", row["code_checksum"])
            assert row["tuning"]["code_checksum"] == row["code_checksum"]


class TestSavedByAnEarlierRelease:
    @pytest.fixture
    def saved(self):
        return json.loads((ROOT / "tests/data/released/0.2.0/tuned.json").read_text())

    def test_a_template_keeps_the_one_edit_that_suits_both_instances(self, saved):
        """Its own variants show that (256, 2) makes attention<64> take 177 µs instead of 116."""
        read = json.loads(warpfit("report", "-f", "json", input=json.dumps(saved)).stdout)
        instances = [t for name, t in tunings(read).items() if "attention" in name]
        assert [t["best"]["launch_bounds"] for t in instances] == [[256, 1], [256, 1]]
        lost_ns = 1562233 * (71011 / 76867 - 1 / 1.5536)
        assert read["predicted_gpu_time_ns"] == pytest.approx(
            saved["predicted_gpu_time_ns"] + lost_ns, rel=1e-4
        )

    def test_a_block_that_breaks_another_launch_is_withdrawn(self, saved):
        (small,) = (row for row in saved["kernels"] if row["grid_shape"] == "1x1")
        small |= {"threads": 96, "total_threads": 96}
        read = tunings({"kernels": kernels("report", input=json.dumps(saved))})
        assert (read[small["name"]]["outcome"], read[small["name"]]["edit"]) == ("not_tuned", None)
