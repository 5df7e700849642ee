"""The command around the search: the program's runs, the captures, and every way to end."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from ssh_server import serve, write_program
from support import ROOT, warpfit
from tuning import NEEDS_SIMULATION, SETTINGS, in_shell, outcomes, threads, tunings

pytestmark = NEEDS_SIMULATION

KEPT = ROOT / "tests" / "data" / "capture"
FROM_KEYBOARD = [signal.SIGINT, signal.SIGQUIT]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_table_gives_the_gain_of_the_kernel_and_of_the_program(sim, tmp_path):
    saved, result = sim.run(tmp_path, "--", *sim.command("scale", "flat n=1024"))
    assert (saved["gpu_time_ns"], saved["predicted_gpu_time_ns"]) == pytest.approx(
        (88864, 70944), abs=2
    )
    assert "1.86×  proved    block 32 → 256" in result.stderr
    assert "falls from 88.9 µs to 70.9 µs" in result.stderr
    assert "\n    scale<<<(n + 255) / 256, 256>>>(...);\n" in result.stderr


@pytest.mark.parametrize(
    ("flags", "names"),
    [
        ([], {"flat", "idle"}),
        (["--top", 1], {"flat"}),
        (["--kernel", "r*", "--kernel", "idle"], {"racy", "idle"}),
        (["--exclude", "flat"], {"idle"}),
    ],
)
def test_choosing_kernels(sim, tmp_path, flags, names):
    command = sim.command("flat n=64 count=20", "idle count=2", "racy n=64")
    saved, _ = sim.run(tmp_path, *flags, "--", *command)
    assert set(tunings(saved)) == names and len(saved["kernels"]) == 3


def test_a_pattern_that_fits_nothing_fails_and_keeps_the_trace(sim, tmp_path):
    saved, result = sim.run(tmp_path, "--kernel", "nope", "--", *sim.command("scale"), status=2)
    assert "nothing was tuned" in result.stderr and len(saved["kernels"]) == 1


def test_a_program_that_fails_is_tuned_all_the_same(sim, tmp_path):
    saved, _ = sim.run(tmp_path, "--", *in_shell(sim, "RUN; exit 4", "scale"), status=1)
    assert (saved["exit_status"], outcomes(saved)) == (4, {"scale": "faster"})


def test_a_program_that_never_ends(sim, tmp_path):
    command = in_shell(sim, "RUN; exec sleep 600", "scale")
    assert outcomes(sim.run(tmp_path, "--duration", 3, "--", *command)[0]) == {"scale": "faster"}


def test_a_capture_that_does_not_fit_leaves_the_program_alone(sim, tmp_path):
    command = in_shell(sim, "ulimit -f 4000; RUN", "scale n=1000000")
    reason = tunings(sim.run(tmp_path, "--", *command)[0])["scale"]["reason"]
    assert "could not be written" in reason and "TMPDIR" in reason


@pytest.mark.parametrize(
    ("variables", "cause"),
    [({"SIM_FREE_BYTES": 1000}, "GPU memory"), ({"STAND_IN_SYNC_ERROR": 700}, "error 700")],
)
def test_trouble_with_the_gpu_is_the_reason(sim, tmp_path, variables, cause):
    assert cause in sim.tune(tmp_path, "scale", variables=variables)["reason"]


@pytest.fixture
def mps(tmp_path):
    (tmp_path / "pipes").mkdir()
    (tmp_path / "pipes" / "control").touch()
    return {"CUDA_MPS_PIPE_DIRECTORY": tmp_path / "pipes", "STAND_IN_MPS": 1}


def test_under_mps_nothing_is_replayed(sim, tmp_path, mps):
    command = in_shell(sim, "echo ran; RUN", "scale")
    _, result = sim.run(tmp_path, "--", *command, variables=mps, status=3)
    assert result.stdout == "" and "MPS" in result.stderr and "--keep" in result.stderr
    kept = tmp_path / "kept"
    saved, result = sim.run(tmp_path, "--keep", kept, "--", *command, variables=mps, status=3)
    assert result.stdout == "ran\n" and not tunings(saved)
    assert "MPS" in sim.run(tmp_path, kept, variables=mps, status=3)[1].stderr
    stale_pipes = mps | {"STAND_IN_MPS": 0}
    assert outcomes(sim.run(tmp_path, kept, variables=stale_pipes)[0]) == {"scale": "faster"}


def test_if_every_kernel_faults_no_flag_is_blamed(sim, tmp_path):
    _, result = sim.run(tmp_path, "--", *sim.command("scale slowdown=0"), status=2)
    assert "nothing was tuned: every kernel faulted" in result.stderr
    assert "--exclude" not in result.stderr


def test_taken_addresses_get_another_process(sim, tmp_path):
    (tmp_path / "taken").touch()
    tuning = sim.tune(tmp_path, "scale", variables={"SIM_TAKEN": tmp_path / "taken"})
    assert tuning["outcome"] == "faster" and not (tmp_path / "taken").exists()


def test_a_spent_budget_is_said(sim, tmp_path):
    saved, _ = sim.run(tmp_path, "--budget", "1ms", "--", *sim.command("scale", "strided"))
    assert [("budget ran out" in t["reason"]) for t in tunings(saved).values()] == [True, True]


def test_a_kept_capture_is_private_and_tunes_again(sim, tmp_path):
    kept = tmp_path / "kept"
    first, _ = sim.run(
        tmp_path, "--keep", kept, "--", *sim.command("scale", "rounding", "idle graph")
    )
    assert all(path.stat().st_mode & 0o077 == 0 for path in [kept, *kept.rglob("*")])
    assert sorted(path.name for path in kept.iterdir()) == ["1", "2", "capture.json"]
    again, _ = sim.run(tmp_path, kept)
    assert (outcomes(again), again["command"]) == (outcomes(first), first["command"])
    looser, _ = sim.run(tmp_path, kept, "--kernel", "rounding", "--tolerance", "1e-5")
    assert outcomes(looser) == {"rounding": "faster"}
    _, result = sim.run(tmp_path, "--keep", kept, "--", *sim.command("scale"), status=2)
    assert "is not empty" in result.stderr


def test_a_capture_of_format_1_opens(sim, tmp_path):
    assert threads(tunings(sim.run(tmp_path, KEPT)[0])["scale"]["best"]) == 256


@pytest.mark.parametrize(
    ("name", "change", "status", "words"),
    [
        ("capture.json", lambda data: data[:200], 2, "capture.json: "),
        ("capture.json", lambda data: data.replace(b'version": 1,', b'version": 2,'), 2, "later"),
        ("1/launch", lambda data: data[:8] + b"\2" + data[9:], 0, "format version 2"),
        ("1/launch", lambda data: data[:-1], 0, "cut short or damaged"),
        ("1/before", lambda data: data[:-1], 0, "cut short or damaged"),
        ("1/after", lambda data: bytes(len(data)), 0, "does not give what the program got"),
        ("1/1.cubin", lambda data: data[:100], 0, "lacks its code"),
    ],
)
def test_a_damaged_capture_is_explained(sim, tmp_path, name, change, status, words):
    kept = shutil.copytree(KEPT, tmp_path / "kept")
    (kept / name).write_bytes(change((kept / name).read_bytes()))
    assert words in " ".join(sim.run(tmp_path, kept, status=status)[1].stderr.split())


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ([], "come after “--”"),
        (["--budget", "soon", "--", "true"], "--budget is “soon”"),
        (["--tolerance", "-1", "--", "true"], "--tolerance is “-1”"),
        (["--tolerance", "nan", "--", "true"], "--tolerance is “nan”"),
        (["--top", "65", "--", "true"], "at most 64"),
        (["--keep", "x", KEPT], "kept already"),
        ([ROOT / "docs"], "holds no kept capture"),
        (["--", "no-such-program"], "no program"),
    ],
)
def test_bad_usage(args, words):
    assert words in warpfit("tune", *args, status=2).stderr


def start_until(sim, folder, notice, *flags, env=None):
    """Returns warpfit once it has said that. The kernel "fragile" keeps it busy for seconds."""
    command = sim.command("scale count=2", "fragile", "strided n=8192")
    tuner = subprocess.Popen(
        [sim.warpfit, "tune", "-o", folder / "tuned.json", *flags, "--", *command],
        env=env or sim.environment(folder),
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: [signal.signal(number, signal.SIG_DFL) for number in FROM_KEYBOARD],
    )
    assert any(notice in line for line in tuner.stderr)
    return tuner


def assert_kept_the_first(tuner, folder, number=signal.SIGINT):
    os.killpg(tuner.pid, number)
    assert "scale<<<" in tuner.stderr.read() and tuner.wait() == 130
    saved = json.loads((folder / "tuned.json").read_text())
    assert outcomes(saved) == {"scale": "faster", "fragile": "not_tuned", "strided": "not_tuned"}
    assert not saved["partial"]


@pytest.mark.parametrize("number", FROM_KEYBOARD, ids=lambda number: number.name)
def test_an_interruption_keeps_what_is_finished(sim, tmp_path, number):
    assert_kept_the_first(start_until(sim, tmp_path, "tuning fragile"), tmp_path, number)
    assert not list((tmp_path / "tmp").iterdir())


def test_captures_go_even_if_warpfit_is_killed(sim, tmp_path):
    with start_until(sim, tmp_path, "tuning fragile") as tuner:
        assert list(tmp_path.glob("tmp/*/*/before"))
        os.killpg(tuner.pid, signal.SIGKILL)
    wait_until(lambda: not list((tmp_path / "tmp").iterdir()))


class TestOnAServer:
    @pytest.fixture(scope="class")
    def server(self, sim, tmp_path_factory):
        home = tmp_path_factory.mktemp("ssh")
        (home / "tmp").mkdir()
        settings = SETTINGS | {"TMPDIR": home / "tmp", "PATH": os.environ["PATH"]}
        words = " ".join(f"{key}='{value}'" for key, value in settings.items())
        program = write_program(home / "warpfit", f'{words} exec "{sim.warpfit}" "$@"')
        for environment in serve(home):
            yield home, ["--host", "server", "--remote-program", program], environment

    def test_the_result_is_that_of_a_local_run(self, sim, server, tmp_path):
        home, flags, environment = server
        path = {"PATH": environment["PATH"]}
        command = in_shell(sim, "cat; RUN", "rounding", "idle")
        options = ["--tolerance", "1e-5", "--kernel", "r*"]
        here, _ = sim.run(tmp_path, *options, "--", *command)
        there, result = sim.run(
            tmp_path,
            *flags,
            *options,
            "--keep",
            "~/my kept",
            "--",
            *command,
            variables=path,
            input="hi",
        )
        assert result.stdout == "hi" and "tuning rounding (1 of 1)" in result.stderr
        again, _ = sim.run(tmp_path, *flags, *options, home / "my kept", variables=path)
        same = [tunings(saved)["rounding"] | {"seconds": 0} for saved in (here, there, again)]
        assert same[0] == same[1] == same[2] and same[0]["outcome"] == "faster"

    def test_ctrl_c_keeps_what_is_finished_and_tidies_there(self, sim, server, tmp_path):
        home, flags, environment = server
        tuner = start_until(sim, tmp_path, "tuning fragile", *flags, env=environment)
        assert_kept_the_first(tuner, tmp_path)
        wait_until(lambda: not list((home / "tmp").iterdir()))
