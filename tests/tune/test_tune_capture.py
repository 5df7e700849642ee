"""Capturing in the program's one run, and in a second if the user allows it."""

import pytest
from tuning import NEEDS_SIMULATION, in_shell, outcomes, tunings

pytestmark = NEEDS_SIMULATION

# The first run's only launch is made while a stream is being captured, and the second's is not.
MISSED_AT_FIRST = "echo out; echo err >&2; if mkdir {0}/once 2>/dev/null; then {1}; else {2}; fi"


def missed_at_first(sim, folder, then="RUN"):
    first = in_shell(sim, "RUN", "begin_capture", "scale", "end_capture")[2]
    return in_shell(sim, MISSED_AT_FIRST.format(folder, first, then), "scale")


@pytest.mark.parametrize("flags", [[], ["--rerun"]])
def test_the_program_runs_once(sim, tmp_path, flags):
    command = in_shell(sim, f"echo charged >>{tmp_path}/ledger; RUN", "scale", "strided count=5")
    saved, _ = sim.run(tmp_path, *flags, "--", *command)
    assert outcomes(saved) == {"scale": "faster", "strided": "faster"}
    assert (tmp_path / "ledger").read_text() == "charged\n"


def test_a_captured_launch_is_kept_out_of_the_times(sim, tmp_path):
    command = sim.command("flat n=1024 count=10")
    saved, _ = sim.run(tmp_path, "--", *command, variables={"STAND_IN_COLD_NS": 40000})
    (row,) = saved["kernels"]
    assert (row["launches"], row["time_ns"], row["stddev_ns"]) == (10, 500000, 0)
    assert row["median_ns"] == row["tuning"]["program_ns"] == 50000


def test_work_that_begins_late_is_captured(sim, tmp_path):
    tuning = sim.tune(tmp_path, "scale n=262144 block=1024 count=100 small=70")
    assert tuning["original"]["median_ns"] == tuning["program_ns"] > 262144


def test_a_launch_that_does_next_to_nothing_stands_for_no_other(sim, tmp_path):
    launch = "scale n=262144 block=1024 count=6 small=5"
    assert "far less" in sim.tune(tmp_path, launch)["reason"]
    assert sim.tune(tmp_path, launch, "--rerun")["original"]["median_ns"] > 262144


def test_a_missed_kernel_says_how_to_get_it(sim, tmp_path):
    saved, result = sim.run(tmp_path, "--", *missed_at_first(sim, tmp_path))
    assert tunings(saved)["scale"]["remedy"] == "kernel_or_rerun" and result.stdout == "out\n"
    assert "--kernel NAME" in result.stderr and "--rerun" in result.stderr


@pytest.mark.parametrize("way", ["pipe", "file"])
def test_a_second_run_gets_the_input_and_shows_its_output(sim, tmp_path, way):
    command = missed_at_first(sim, tmp_path)
    command[2] = "cat; " + command[2]
    (tmp_path / "input").write_text("in\n")
    with (tmp_path / "input").open() as file:
        given = {"input": "in\n"} if way == "pipe" else {"stdin": file}
        saved, result = sim.run(tmp_path, "--rerun", "--", *command, **given)
    assert outcomes(saved) == {"scale": "faster"}
    assert (result.stdout, result.stderr.count("err\n")) == ("in\nout\n" * 2, 2)


def test_a_second_run_that_fails_is_reported(sim, tmp_path):
    command = missed_at_first(sim, tmp_path, "exit 4")
    saved, result = sim.run(tmp_path, "--rerun", "--", *command, status=1)
    assert "exited with status 4 in its second run" in result.stderr and saved["exit_status"] == 4
    assert "did not make this launch again" in tunings(saved)["scale"]["reason"]


def test_a_kernel_that_never_ends_holds_the_program_up_only_for_a_while(sim, tmp_path):
    saved, _ = sim.run(tmp_path, "--", *sim.command("scale endless count=3", "strided"))
    assert outcomes(saved) == {"scale": "not_tuned", "strided": "faster"}
    assert "given up" in tunings(saved)["scale"]["reason"]


def test_a_hot_kernel_is_captured_after_speculation_has_run_out(sim, tmp_path):
    """Each capture makes six copies, so the first three take twelve seconds."""
    cold = [f"{name} n=64" for name in ("idle", "racy", "sums", "rounding")]
    script = in_shell(sim, "STAND_IN_COPY_MS=700 RUN; ", *cold)[2]
    script += in_shell(sim, "RUN; sleep 1; RUN", "scale n=1000000")[2]
    saved, _ = sim.run(tmp_path, "--top", 5, "--", "sh", "-c", script)
    assert outcomes(saved)["scale"] == "faster"
    assert "time for capturing had run out" in tunings(saved)["rounding"]["reason"]


@pytest.mark.parametrize(
    ("calls", "outcome"),
    [
        (["begin_capture"], "not_tuned"),
        (["begin_recapture"], "not_tuned"),
        (["begin_capture", "end_capture result=908"], "not_tuned"),
        (["begin_capture", "end_capture", "begin_recapture"], "not_tuned"),
        (["end_capture result=401", "begin_capture"], "not_tuned"),
        (["begin_capture", "end_capture result=901"], "faster"),
        (["begin_capture", "end_capture result=904"], "faster"),
        (["begin_capture", "begin_capture result=401", "end_capture"], "faster"),
        (["begin_capture", "end_capture", "begin_recapture", "end_capture"], "faster"),
        (["begin_capture", "destroy_stream"], "faster"),
    ],
)
def test_a_launch_is_captured_only_while_no_stream_is(sim, tmp_path, calls, outcome):
    """The stand-in driver aborts if it is waited for during a stream capture."""
    assert outcomes(sim.run(tmp_path, "--", *sim.command(*calls, "scale"))[0]) == {"scale": outcome}


@pytest.mark.parametrize("count", [1, 30])
def test_a_kernel_in_a_graph_is_captured_and_each_node_runs_once(sim, tmp_path, count):
    saved, _ = sim.run(tmp_path, "--", *sim.command(f"scale nodes={count}"))
    assert outcomes(saved) == {"scale": "faster"} and saved["kernels"][0]["launches"] == count


@pytest.mark.parametrize(
    "driver",
    [
        {"STAND_IN_IGNORES_EXCHANGE": 1},
        {"STAND_IN_DRIVER_VERSION": 12040, "STAND_IN_CUPTI_VERSION": 22},
    ],
)
def test_a_graph_that_cannot_be_split_runs_whole(sim, tmp_path, driver):
    saved, _ = sim.run(tmp_path, "--", *sim.command("scale nodes=3", "flat"), variables=driver)
    assert "graph that cannot be captured" in tunings(saved)["scale"]["reason"]
    assert outcomes(saved)["flat"] == "no_gain" and saved["kernels"][0]["launches"] == 3
