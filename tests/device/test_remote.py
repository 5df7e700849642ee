"""--host, through a real ssh and an sshd of the test's own on loopback."""

import json
import shlex
import signal

import pytest
from mock_server import VERSION, encode, event, released, results
from ssh_server import serve, write_program
from support import EXAMPLES, WARPFIT, warpfit
from validation import LAUNCH, RECORDINGS, SIMULATED, interrupt_sweep, parse_stream, simulated


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    home = tmp_path_factory.mktemp("ssh")
    (home / "in home").symlink_to(SIMULATED)
    yield from serve(home)


def remote(env, *args, program=SIMULATED, status=0):
    return warpfit(*args, "--host", "server", "--remote-program", program, env=env, status=status)


@pytest.mark.parametrize(
    "args",
    [
        LAUNCH,
        (EXAMPLES / "multi-arch.log", "--device", 1),
        (EXAMPLES / "kernels.log", "--curve", "--smem-per-thread", 100, "--opt-in"),
        ("--sweep", "--seed", 5, "--random", 20, "--derive"),
        ("--latency",),
    ],
)
def test_same_results_as_locally(env, args):
    there = parse_stream(remote(env, "validate", "-f", "jsonl", *args).stdout)
    here = parse_stream(simulated("validate", "-f", "jsonl", *args).stdout)
    assert there[:2] == here[:2]
    assert there[2] | {"seconds": 0} == here[2] | {"seconds": 0}


def test_devices_are_listed(env):
    output = remote(env, "list", "devices", "-f", "json", program="~/in home").stdout
    assert output == simulated("list", "devices", "-f", "json").stdout


@pytest.mark.parametrize("host", ["chatty", "deaf", "tunnel", "background", "forwarding", "mac"])
def test_the_users_configuration_does_not_interfere(env, host):
    command = ("list", "devices", "-f", "json")
    there = warpfit(*command, "--host", host, "--remote-program", SIMULATED, env=env)
    assert there.stdout == simulated(*command).stdout


def test_architecture_rows_travel(env, tmp_path):
    row = tmp_path / "row.csv"
    row.write_text("cc,registers_per_sm\n9.0,32768\n")
    output = remote(env, "validate", *LAUNCH, "--arch-file", row, "-f", "json", status=1).stdout
    (kernel,) = json.loads(output)["kernels"]
    assert (kernel["blocks_per_sm"], kernel["measured_blocks_per_sm"]) == (1, 3)


def test_text_never_becomes_a_command(env, tmp_path):
    mark = tmp_path / "mark"
    attack = f"'; touch {mark}; $(touch {mark}) `touch {mark}` #"
    program = tmp_path / "it's a $HOME; `false`"
    program.symlink_to(SIMULATED)
    output = remote(
        env, "validate", *LAUNCH, "--name", attack, "-f", "json", program=program
    ).stdout
    assert json.loads(output)["kernels"][0]["name"] == attack
    assert "has no program" in remote(env, "validate", *LAUNCH, program=attack, status=3).stderr
    for host in (f"-oProxyCommand=touch {mark}", "-V", f"a$(touch {mark})", "a b", "me@-V", ""):
        assert "host is" in warpfit("validate", *LAUNCH, f"--host={host}", env=env, status=2).stderr
    for path in ("", "-c", "a\nb", "a\\"):
        assert (
            "remote-program is" in remote(env, "validate", *LAUNCH, program=path, status=2).stderr
        )
    assert not mark.exists()


def test_a_talkative_shell_does_no_harm(env, tmp_path):
    body = f'echo Welcome; printf "no line end"; {shlex.quote(str(SIMULATED))} "$@"; echo Bye'
    program = write_program(tmp_path / "program", body)
    _, rows, _ = parse_stream(
        remote(env, "validate", *LAUNCH, "-f", "jsonl", program=program).stdout
    )
    assert [row["verdict"] for row in rows] == ["match"]
    assert "Simulated GPU" in remote(env, "list", "devices", program=program).stdout


CURVE = RECORDINGS / "h100-curve.jsonl"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("exit 0", "before its answer was complete"),
        ("exit 2", "this version of warpfit"),
        ("exit 126", "cannot execute"),
        (f"{results(CURVE, 1)}; echo 'warpfit:result {{oops'", "cannot be read"),
    ],
)
def test_a_faulty_program_is_named(env, tmp_path, body, words):
    program = write_program(tmp_path / "program", body)
    assert words in remote(env, "validate", *LAUNCH, program=program, status=3).stderr
    assert remote(env, "list", "devices", program=program, status=3).stdout == ""


JOBS = [("list", "devices"), ("validate", *LAUNCH), ("trace", "true"), ("tune", "--", "true")]


@pytest.mark.parametrize("command", JOBS, ids=lambda command: command[0])
@pytest.mark.parametrize(
    ("body", "version"),
    [
        (released("0.1.0"), "0.1.0"),
        ("printf Welcome; " + released("0.2.0"), "0.2.0"),
        (event("header", version="9.0.0"), "9.0.0"),
    ],
    ids=["0.1.0", "0.2.0", "later"],
)
def test_another_version_is_named(env, tmp_path, command, body, version):
    host = ("--host", "server", "--remote-program", write_program(tmp_path / "program", body))
    result = warpfit(command[0], *host, *command[1:], env=env, status=3)
    build = "an older build of " if version == VERSION else ""
    assert f"server has {build}warpfit {version}, and this is {VERSION}." in result.stderr
    assert "install this one there" in result.stderr and result.stdout == ""


def test_a_server_does_nothing_for_another_version():
    request = encode(job="devices", version="9.0.0")
    header, summary = simulated("--version", "--serve", request).stdout.splitlines()
    assert header == f'warpfit:header {{"version": "{VERSION}"}}'
    assert summary.startswith("warpfit:summary") and "not from warpfit" in summary


@pytest.mark.parametrize(
    "command", ["validate --serve", "trace --serve=AA==", "tune --plan=e30= --serve=AA=="]
)
def test_a_released_client_is_told_the_version(command):
    message = warpfit(*command.split(), status=2).stderr
    assert f"the server has warpfit {VERSION}, and the client is older" in message


def test_a_cut_stream_keeps_its_results(env, tmp_path):
    program = write_program(tmp_path / "program", results(CURVE, 6))
    result = remote(env, "validate", *LAUNCH, program=program, status=3)
    assert "cut after 5 of 32 results" in result.stdout


def test_each_fault_has_its_message(env, tmp_path):
    assert (
        "could not reach dead"
        in warpfit("validate", *LAUNCH, "--host", "dead", env=env, status=3).stderr
    )
    assert (
        "has no program"
        in remote(env, "validate", *LAUNCH, program=tmp_path / "x", status=3).stderr
    )
    assert "no device 7" in remote(env, "validate", *LAUNCH, "--device", 7, status=3).stderr
    bare = env | {"PATH": str(tmp_path)}
    assert "needs the ssh program" in remote(bare, "validate", *LAUNCH, status=3).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt_keeps_the_results(env, number):
    args = ["--host", "server", "--remote-program", str(SIMULATED)]
    interrupt_sweep(WARPFIT, *args, number=number, env=env)
