"""trace --host, through a real ssh, to a server with the stand-in driver."""

import json
import os
import signal
import subprocess
import time

import pytest
from ssh_server import serve, write_program
from support import WARPFIT
from tracing import (
    STAND_IN,
    STAND_IN_SETTINGS,
    counts,
    is_alive,
    needs_stand_in,
    play,
    start,
    trace,
    wait_until,
)

pytestmark = needs_stand_in


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The flags that reach it, and the environment that they need."""
    home = tmp_path_factory.mktemp("ssh")
    settings = " ".join(f"{key}='{value}'" for key, value in STAND_IN_SETTINGS.items())
    program = write_program(home / "warpfit", f'printf Welcome; {settings} exec "{WARPFIT}" "$@"')
    (home / "my work").mkdir()
    for environment in serve(home):
        yield {"flags": ["--host", "server", "--remote-program", program], "env": environment}


def test_the_trace_is_that_of_a_local_run(server, tmp_path):
    code = "launch('a', count=5); launch('b', device=3); launch(block=2048, error=1); sys.exit(5)"
    there, _ = trace(tmp_path, *STAND_IN, code, status=1, **server)
    here, _ = play(tmp_path, code, status=1)
    assert there["host"] == "server"
    assert there | {"seconds": 0, "host": None} == here | {"seconds": 0}


def test_arguments_input_and_output_pass_unchanged(server, tmp_path):
    words = [b"a b", b"$(touch x)", b"'\"\\!", b"", b"*", b"\n\xff"]
    data = bytes(range(256)) * 4000
    code = f"""
launch()
assert [os.fsencode(word) for word in sys.argv[2:]] == {words}
assert os.getcwd().endswith("/my work")
sys.stdout.buffer.write(sys.stdin.buffer.read())
print("mine", file=sys.stderr)
"""
    command = [WARPFIT, "trace", *server["flags"], "-C", "~/my work", "--", *STAND_IN, code, *words]
    result = subprocess.run(command, env=server["env"], input=data, capture_output=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout == data and result.stderr.startswith(b"mine\n")


@pytest.mark.parametrize(
    ("flags", "program", "status", "message"),
    [
        ([], "./absent", 2, "on server: cannot run ./absent"),
        (["-C", "absent"], "true", 2, "there is no folder"),
        ([], "true", 2, "launched no kernel"),
        (["--cupti", "/"], None, 3, "hint: --cupti"),
        (["--host", "dead"], "true", 3, "could not reach dead"),
    ],
)
def test_the_servers_faults_keep_their_status(flags, program, status, message, server, tmp_path):
    command = [program] if program else [*STAND_IN, "launch()"]
    options = server | {"flags": server["flags"] + flags}
    assert message in trace(tmp_path, *command, status=status, **options)[1].stderr


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupt_keeps_the_trace_so_far_and_stops_the_program(send, server, tmp_path):
    pid = tmp_path / "pid"
    code = f"launch(count=5); Path('{pid}').write_text(str(os.getpid())); wait()"
    tracer = start(tmp_path, code, **server)
    time.sleep(3)
    send(tracer.pid, signal.SIGINT)
    assert tracer.wait(60) == 130
    saved = json.loads((tmp_path / "trace.json").read_text())
    assert counts(saved) == {"k": 5} and saved["partial"]
    wait_until(lambda: not is_alive(pid.read_text()))
