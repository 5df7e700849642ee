"""Running a program from the window, with the real tracer over the stand-in driver."""

import base64
import json
import os
import shlex

import pytest
from desktop import wait_for
from driver import write_settings
from programs import SETTINGS, needs_stand_in, stand_in, start
from ssh_server import serve, write_program
from support import WARPFIT

pytestmark = needs_stand_in

WAITS = "launch('early', count=3); Path('pid').write_text(str(os.getpid())); wait()"


def fill_in(window, **fields):
    window.focus("a Program")
    for title, text in fields.items():
        window.find("text box", f"_?{title}.*").call("EditableText.SetTextContents", "s", text)


def output(window):
    return window.find("text.*", "Program Output").text


def assert_ended(tmp_path):
    pid = (tmp_path / "pid").read_text()
    wait_for(lambda: not os.path.exists(f"/proc/{pid}"), "the program to end")


def test_the_dialog_gives_arguments_folder_and_environment(launch, tmp_path):
    (tmp_path / "my work").mkdir()
    code = "launch('k', count=4); print(os.getcwd(), sys.argv[2:], os.environ['PLACE'])"
    program, *arguments = stand_in(code)
    variables = shlex.join(f"{name}={value}" for name, value in SETTINGS.items())
    window = launch()
    window.keys("ctrl+shift+r")
    window.focus("Run a Program")
    window.type(program)
    fill_in(
        window,
        Arguments=shlex.join(arguments) + " 'a b' '>'",
        Folder="~/my work",
        Environment=variables + " PLACE=$HOME/x",
    )
    window.keys("Return")
    window.sees("The program exited with status 0", "Its kernels took 20 µs.")
    window.expect(lambda: window.column("Kernel"), ["k"])
    window.focus("Warpfit$")
    window.keys("F7")
    assert output(window) == f"{tmp_path}/my work ['a b', '>'] {tmp_path}/x\n"
    window.act("finish")
    window.ends()

    again = launch()
    again.press("Run…")
    again.sees("in ~/my work")
    again.press("Run")
    again.sees("Type the value of LD_LIBRARY_PATH")
    fill_in(again, Environment=variables + " PLACE=y")
    again.press("Run")
    again.sees("Its kernels took 20 µs.")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Program: name the one to run"),
        ({"Program": "app", "Arguments": "'open"}, "Arguments: a quotation mark is not closed"),
        ({"Program": "app", "Arguments": "<in.txt"}, "Arguments: no shell reads this"),
        ({"Program": "app", "Environment": "A = 1"}, "“A” is not of the form NAME=value"),
    ],
)
def test_bad_input_stays_in_the_dialog(launch, fields, message):
    window = launch()
    window.act("run")
    fill_in(window, **fields)
    window.press("Run")
    window.sees(message)
    assert window.find_windows("Run a Program")


def test_kernels_appear_while_it_runs_and_stop_keeps_them(launch, tmp_path):
    window = launch(env=SETTINGS)
    window.act("start", start(stand_in(WAITS)))
    window.expect(lambda: window.column("Kernel"), ["early"])
    window.sees("Running ", "Its kernels have taken 15 µs.")
    window.press("Output")
    window.expect(lambda: output(window), "ready\n")

    window.keys("ctrl+period")
    window.sees("The program was stopped.", "took 15 µs")
    assert_ended(tmp_path)
    assert window.column("Time") == ["15 µs"]
    window.act("warnings")
    window.sees("the trace is partial")


@pytest.mark.parametrize("ending", ["close", "calculator"])
def test_leaving_the_run_stops_the_program(launch, tmp_path, ending):
    window = launch(env=SETTINGS)
    window.act("start", start(stand_in(WAITS)))
    window.sees("1 kernel")
    wait_for((tmp_path / "pid").exists)
    window.keys("ctrl+q" if ending == "close" else "ctrl+n")
    window.sees("The program is still running")
    window.answer("Save the Trace?", "Discard")
    if ending == "close":
        window.ends()
    else:
        window.lacks("Running")
    assert_ended(tmp_path)


def test_a_failure_says_why_and_loses_nothing(launch, log):
    window = launch(log, env=SETTINGS)
    window.sees("3 kernels")
    window.act("start", start(["./missing"]))
    window.sees("Cannot run ./missing: No such file")
    window.act("start", start(stand_in(r"os.write(2, b'\x1b[31mno \xff input\n'); sys.exit(3)")))
    window.sees("The program exited with status 3, and no launch was recorded.")
    assert output(window) == "no \ufffd input\n"
    window.press("Dismiss")
    window.lacks("status 3")
    assert window.column("Kernel") == ["heavy<64>", "medium", "light"]


def test_a_flood_of_output_keeps_its_end(launch):
    window = launch(env=SETTINGS)
    window.act("start", start(stand_in("launch(); print('é' * 300000, *range(9000), sep='\\n')")))
    window.sees("exited with status 0")
    window.press("Output")
    lines = output(window).splitlines()
    assert lines[-1] == "8999" and len(lines) <= 5000


def test_run_again_shows_before_and_after(launch, tmp_path):
    (tmp_path / "figures").write_text("32 90000")
    code = "b, ns = map(int, open('figures').read().split()); launch('k', block=b, duration_ns=ns)"
    window = launch(env=SETTINGS)
    window.act("start", start(stand_in(code + "; launch('same', count=9)")))
    window.sees("exited with status 0", "took 135 µs")
    (tmp_path / "figures").write_text("256 30000")
    window.keys("F6")
    window.sees("took 75 µs, against 135 µs in the run before")
    window.expect(lambda: window.column("Change"), ["within noise", "▲ 3.00× as fast"])
    window.keys("alt+5")
    window.sees("Before and after: 90 µs to 30 µs, 3.00× as fast")
    window.sees("What changed: threads 32 → 256")


def test_a_workspace_runs_nothing_until_its_program_was_seen(launch, tmp_path):
    ran, saved = tmp_path / "ran", tmp_path / "run.warpfit"
    window = launch(env=SETTINGS)
    window.act("start", start(stand_in("launch('k'); Path('ran').touch()")))
    window.sees("exited with status 0")
    window.write("save-to", "", saved)
    window.saved(saved)
    window.act("finish")
    window.ends()
    ran.unlink()
    assert "Path(" in json.loads(saved.read_text())["run"]["arguments"]

    again = launch(saved, env=SETTINGS)
    again.sees("from an earlier run", "took 5 µs")
    again.press("Run Again")
    assert "touch()" in again.find("text box", "_?Arguments.*").text
    assert not ran.exists()
    again.press("Run")
    again.sees("against 5 µs in the run before")
    assert ran.exists()


@pytest.fixture
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("ssh")
    settings = shlex.join(f"{name}={value}" for name, value in SETTINGS.items())
    program = write_program(home / "warpfit", f'exec env {settings} "{WARPFIT}" "$@"')
    for environment in serve(home):
        yield program, {"PATH": environment["PATH"]}


def test_a_program_runs_on_a_host(launch, server):
    program, env = server
    window = launch(env=env)
    window.act("start", start(stand_in(WAITS), host="server", warpfit=program))
    window.expect(lambda: window.column("Kernel"), ["early"])
    window.press("Stop")
    window.sees("The program was stopped.", "took 15 µs")
    assert_ended(program.parent)

    window.act("start", start(["true"], host="dead"))
    window.answer("Save the Trace?", "Discard")
    window.sees("ssh could not reach dead")
    assert "Connection refused" in output(window)


def test_no_command_line_holds_the_value_of_a_variable(launch, server, tmp_path):
    program, env = server
    wrapper, seen = tmp_path / "wrapper", tmp_path / "arguments"
    wrapper.write_text(f'#!/bin/sh\necho "$@" >{seen}\nexec {program} "$@"\n')
    wrapper.chmod(0o755)
    command = stand_in("launch('k'); print(os.environ['TOKEN'], repr(sys.stdin.read()))")
    window = launch(env=env)
    window.act("start", start(command, host="server", warpfit=wrapper, variables="TOKEN=secret"))
    window.sees("exited with status 0")
    window.keys("F7")
    window.expect(lambda: output(window), "secret ''\n")
    assert b"secret" not in base64.b64decode(seen.read_text().split()[-1])


def test_no_file_holds_the_value_of_a_variable(launch, tmp_path):
    saved = tmp_path / "run.warpfit"
    settings = write_settings(tmp_path, "[program 1]\nprogram=old\nenvironment=OLD=secret0\n")
    saved.touch()
    for path in (saved, settings):
        path.chmod(0o664)
    code = "launch('k'); Path('seen').write_text(' '.join(os.environ[name] for name in 'ABC'))"
    rest = shlex.join(stand_in(code))
    window = launch(env=SETTINGS)
    window.act("run")
    assert window.value("_?Environment.*") == "OLD=secret0"
    fill_in(window, Program="B=secret2 env", Arguments=f"C=secret3 {rest}", Environment="A=secret1")
    window.press("Run")
    window.sees("exited with status 0")
    assert (tmp_path / "seen").read_text() == "secret1 secret2 secret3"
    for format_name in ("json", "csv", "markdown", "header", "sarif", "launches"):
        window.write("export-to", format_name, tmp_path / f"export.{format_name}")
        window.saved(tmp_path / f"export.{format_name}")
    window.write("save-to", "close", saved)
    window.ends()
    for path in (saved, settings, *tmp_path.glob("export.*")):
        assert "secret" not in path.read_text()
    assert [path.stat().st_mode & 0o777 for path in (saved, settings)] == [0o600, 0o600]
    assert "OLD=<value>" in settings.read_text()

    # Each try selects the next value to type, and nothing runs until all are there.
    (tmp_path / "seen").unlink()
    again = launch(saved, env=SETTINGS)
    again.press("Run Again")
    again.focus("Run a Program")
    for name, following in ("BC", "CA"):
        again.type(name.lower())
        again.keys("Return")
        again.sees(f"Type the value of {following}")
    assert not (tmp_path / "seen").exists()
    again.type("a")
    again.keys("Return")
    again.sees("in the run before")
    assert (tmp_path / "seen").read_text() == "a b c"
    (tmp_path / "seen").unlink()
    again.press("Run Again")
    again.wait((tmp_path / "seen").exists, "a run with the same values")


@pytest.mark.parametrize(("build", "mode"), [("", 0o664), ("true -DTOKEN=secret", 0o600)])
def test_a_build_command_makes_a_workspace_private(launch, tmp_path, build, mode):
    program = write_program(tmp_path / "app", f"exec {shlex.join(stand_in('launch()'))}")
    saved = tmp_path / "run.warpfit"
    saved.touch()
    saved.chmod(0o664)
    window = launch(env=SETTINGS)
    window.act("run")
    fill_in(window, Program=str(program), Build=build)
    window.press("Run")
    window.sees("exited with status 0")
    window.write("save-to", "close", saved)
    window.ends()
    assert json.loads(saved.read_text())["run"]["build"] == build
    assert saved.stat().st_mode & 0o777 == mode


def test_an_export_spares_the_programs_files(launch, tmp_path):
    (tmp_path / "in.json").write_text("{}")
    window = launch(env=SETTINGS)
    window.act("start", start([*stand_in("launch('k')"), "--config=in.json"]))
    window.sees("exited with status 0")
    window.write("export-to", "json", tmp_path / "in.json")
    window.sees("is an input or output of the program")
    assert (tmp_path / "in.json").read_text() == "{}"
