"""The -o of a command that measures: it is checked before anything runs, and destroys nothing."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import BUILD, ROOT, WARPFIT, needs, warpfit

STAND_INS = BUILD / "tests" / "trace"
SETTINGS = {"LD_LIBRARY_PATH": str(STAND_INS), "CUDA_HOME": str(STAND_INS)}
PROGRAM = [sys.executable, ROOT / "tests/trace/stand_in.py", "launch('k'); Path('ran').touch()"]
COMMANDS = {"trace": ["--", *PROGRAM], "tune": ["--", *PROGRAM], "validate": ["--sweep"]}

needs_stand_in = pytest.mark.skipif(
    not (STAND_INS / "libcupti.so.13").exists(), reason="needs CUPTI's headers"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "tests/data/capture", tmp_path / "kept")
    (tmp_path / "work").mkdir()
    (tmp_path / "empty").mkdir()
    for name in ("in.json", "my in.json", "work/there.json"):
        shutil.copy(ROOT / "tests/data/traces/everything.json", tmp_path / name)
    links = {"soft": "in.json", "door": "kept", "part": "kept/1/after", "lost": "absent/t.json"}
    for name, target in {**links, "loop": "loop"}.items():
        (tmp_path / name).symlink_to(target)
    os.link(tmp_path / "in.json", tmp_path / "hard")
    os.link(tmp_path / "kept/1/before", tmp_path / "twin")
    monkeypatch.chdir(tmp_path)
    for name, value in SETTINGS.items():
        monkeypatch.setenv(name, value)


def read_all():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refuses(message, *arguments, prefix=(), stdin=subprocess.DEVNULL):
    """No file changes or appears, so the program has not run either."""
    before = read_all()
    command = [*prefix, WARPFIT, *arguments]
    result = subprocess.run(command, stdin=stdin, capture_output=True, text=True, timeout=60)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert read_all() == before


@pytest.mark.parametrize("command", ["trace", "tune"])
@pytest.mark.parametrize(
    ("flags", "argument"),
    [
        (["-o", "in.json"], "in.json"),
        (["-o", "in.json"], "--config=in.json"),
        (["-o", "my in.json"], "--config=my in.json"),
        (["-o", "in.json"], "-cin.json"),
        (["-o", "in.json"], "CONFIG=./work/../in.json"),
        (["-o", "in.json"], "--set=data=other.json,in.json"),
        (["-o", "in.json"], "@in.json"),
        (["-o", "in.json"], "./app <in.json | tail"),
        (["-o", "in.json"], "--config=soft"),
        (["-o", "soft"], "-chard"),
        (["-o", "work/there.json", "--directory", "work"], "--config=there.json"),
        (["-o", "in.json", "-C", "work"], "../in.json"),
        (["-o", "new.json"], "--result=./new.json"),
    ],
)
def test_a_file_in_the_arguments_is_refused(command, flags, argument):
    refuses("of the program", command, *flags, "--", *PROGRAM, argument)


def test_so_is_a_program_on_the_path(tmp_path, monkeypatch):
    shutil.copy(shutil.which("true"), "work/app")
    monkeypatch.setenv("PATH", f"{tmp_path}/work:{os.environ['PATH']}")
    refuses("of the program", "trace", "-o", "work/app", "--", "app")


@pytest.mark.parametrize("command", ["trace", "tune"])
def test_so_is_the_programs_stdin(command):
    with open("in.json") as stdin:
        refuses("is an input", command, "-o", "hard", "--", *PROGRAM, stdin=stdin)


@pytest.mark.parametrize(
    "command",
    [
        "tune kept -o kept/capture.json",
        "tune kept -o kept/1/before",
        "tune door -o kept/1/1.cubin",
        "tune kept -o door/1/launch",
        "tune kept -o part",
        "tune kept -o twin",
        "trace -o kept/capture.json -- touch ran",
        "report in.json -o kept/1/after",
        "validate --sweep -o kept/capture.json",
    ],
)
def test_a_kept_capture_is_never_written_over(command):
    refuses("kept capture", *command.split())


@pytest.mark.parametrize(
    ("kept", "path"),
    [("empty", "empty/capture.json"), ("empty", "empty/1"), ("new", "new"), ("new/a", "new")],
)
def test_nor_is_one_that_is_about_to_be_kept(kept, path):
    refuses("kept capture", "tune", "--keep", kept, "-o", path, "--", *PROGRAM)


@needs_stand_in
@pytest.mark.parametrize(
    ("path", "flags", "argument"),
    [
        ("in.json", [], "--config=min.json"),
        ("in.json", [], "-begin.json"),
        ("in.json", ["-C", "work"], "in.json"),
        ("kept/trace.json", [], "kept"),
    ],
)
def test_any_other_file_is_written_again_and_again(path, flags, argument):
    for _ in range(2):
        warpfit("trace", "-o", path, *flags, "--", *PROGRAM, argument)
        assert [row["name"] for row in json.loads(Path(path).read_text())["kernels"]] == ["k"]


@needs_stand_in
def test_a_named_pipe_gets_the_whole_trace():
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        warpfit("trace", "-o", "pipe", "--", *PROGRAM)
        assert json.load(reader.stdout)["kernels"][0]["name"] == "k"


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    "path",
    [
        "",
        "work",
        "absent/",
        "lost",
        "loop",
        "in.json/t.json",
        pytest.param("x" * 300, id="too long"),
        "/proc/t.json",
        "/proc/self/comm",
        "/dev/fd/99",
    ],
)
def test_a_place_that_cannot_be_written_is_refused_first(command, path):
    refuses("cannot write", command, "-o", path, *COMMANDS[command])


@needs("setpriv")
@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("locked", "mode"), [("work", 0o555), ("work/there.json", 0o444)])
def test_so_is_one_that_may_not_be(command, locked, mode):
    Path(locked).chmod(mode)
    prefix = ["setpriv", "--bounding-set=-all"] if os.getuid() == 0 else []
    refuses("cannot write", command, "-o", "work/there.json", *COMMANDS[command], prefix=prefix)


@needs("setpriv")
@pytest.mark.skipif(os.getuid() != 0, reason="needs root, to give a file to another user")
def test_so_is_another_users_file_in_a_sticky_folder():
    for path, mode in (("work", 0o1777), ("work/there.json", 0o666)):
        os.chown(path, 12345, 12345)
        os.chmod(path, mode)
    prefix = ["setpriv", "--bounding-set=-all"]
    refuses("cannot write", "trace", "-o", "work/there.json", "--", *PROGRAM, prefix=prefix)
