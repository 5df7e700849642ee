"""Full disks, closed pipes, odd locales and odd paths."""

import os
import resource
import signal
import subprocess

import pytest
from support import EXAMPLES, WARPFIT, needs, warpfit

LOG = EXAMPLES / "multi-arch.log"


def test_full_disk_leaves_the_old_export_whole(tmp_path):
    def allow_only_small_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    export = tmp_path / "report.csv"
    export.write_text("old")
    result = warpfit("report", LOG, "-o", export, status=2, preexec_fn=allow_only_small_files)
    assert f"cannot write {export}" in result.stderr
    assert export.read_text() == "old"
    assert list(tmp_path.iterdir()) == [export]


def test_full_stdout():
    with open("/dev/full", "w") as full:
        result = subprocess.run([WARPFIT, "report", LOG], stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2
    assert b"No space left on device" in result.stderr
    assert "No space left" in warpfit("report", LOG, "-o", "/dev/full", status=2).stderr


def test_read_only_folder(tmp_path):
    export = tmp_path / "report.csv"
    export.write_text("old")
    tmp_path.chmod(0o555)
    # Root ignores permissions unless it gives up its capabilities.
    unprivileged = (
        ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    )
    result = subprocess.run(
        [*unprivileged, WARPFIT, "report", LOG, "-o", export], capture_output=True, text=True
    )
    tmp_path.chmod(0o755)
    if result.stderr.startswith("setpriv"):
        pytest.skip("cannot give up root's capabilities here")
    assert result.returncode == 2
    assert "Permission denied" in result.stderr
    assert export.read_text() == "old"


@pytest.mark.parametrize("ignores_sigpipe", [False, True])
def test_closed_pipe_is_quiet(ignores_sigpipe):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run(
        [WARPFIT, "report", LOG],
        stdout=writer,
        stderr=subprocess.PIPE,
        restore_signals=not ignores_sigpipe,
    )
    os.close(writer)
    assert result.returncode == (0 if ignores_sigpipe else -signal.SIGPIPE)
    assert result.stderr == b""


def test_export_keeps_a_link_and_its_permissions(tmp_path):
    target, link = tmp_path / "target.h", tmp_path / "link.h"
    target.touch(0o600)
    link.symlink_to(target)
    warpfit("report", LOG, "-o", link)
    assert link.is_symlink()
    assert "#define WARPFIT_SCALE_THREADS" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o600


@needs("localedef")
def test_decimal_comma_locale(tmp_path):
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"], check=True
    )
    german = {**os.environ, "LOCPATH": str(tmp_path), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    for file_format in ("table", "csv", "json", "markdown", "header"):
        args = ("report", LOG, "--any-size", "*", "--min-occupancy", "12.5", "-f", file_format)
        assert warpfit(*args, env=german).stdout == warpfit(*args).stdout


@pytest.mark.parametrize("name", ["сборка 構築", os.fsdecode(b"caf\xe9")])
def test_paths_outside_ascii(tmp_path, name):
    log, export = tmp_path / f"{name}.log", tmp_path / f"{name}.json"
    log.write_bytes(LOG.read_bytes())
    warpfit("report", log, "-o", export, env={**os.environ, "LC_ALL": "C"})
    assert export.read_text(encoding="utf-8").count('"registers":') == 24
