"""--host between this version and 0.1.0, which is built from the history on a simulated GPU."""

import os
import subprocess

import pytest
from released import COMMIT, RELEASED
from support import ROOT, needs, warpfit
from validation import parse_stream, simulated

LOG = RELEASED / "inputs" / "build.log"
# By hand, for the log's kernels at 128 threads: 65,536 registers over 128 x 168 and 128 x 96.
ATTENTION_BLOCKS = [3, 5]


def test_the_request_of_a_released_client_is_served():
    answer = simulated("validate", "--serve", text=(RELEASED / "request.json").read_text())
    opening, rows, closing = parse_stream(answer.stdout)
    assert (opening["expected"], closing["summary"], closing["match"]) == (6, "complete", 6)
    assert [row["measured_blocks_per_sm"] for row in rows[1:3]] == ATTENTION_BLOCKS


def build_released(folder):
    source = subprocess.run(["git", "-C", ROOT, "archive", COMMIT], capture_output=True)
    if source.returncode != 0:
        pytest.skip(f"needs commit {COMMIT} in the repository's history")
    subprocess.run(["tar", "-x", "-C", folder], input=source.stdout, check=True)
    program = "tests/device/warpfit-simulated"
    for command in (
        ["meson", "setup", "build", "-Dgui=disabled", "-Dcuda=disabled", "--buildtype=plain"],
        ["ninja", "-C", "build", program],
    ):
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return folder / "build" / program


@needs("git", "meson", "ninja")
def test_a_released_server_still_serves(tmp_path):
    server = ["--host", "server", "--remote-program", build_released(tmp_path)]
    (tmp_path / "ssh").write_text('#!/bin/sh\nshift $(($# - 1))\nexec sh -c "$1"\n')
    (tmp_path / "ssh").chmod(0o755)

    def remote(*args):
        env = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
        return warpfit(*args, *server, env=env).stdout

    def measure(*args):
        opening, rows, closing = parse_stream(remote("validate", *args, "--format", "jsonl"))
        assert (opening["version"], closing["summary"]) == ("0.1.0", "complete")
        assert closing["match"] == len(rows) > 0
        return [row["measured_blocks_per_sm"] for row in rows]

    assert measure(LOG, "--threads", 128)[1:3] == ATTENTION_BLOCKS
    assert len(measure(LOG, "--kernel", "scale", "--curve")) == 32
    assert len(measure("--sweep", "--random", 10)) > 1000
    assert "Memory-bound" in remote("validate", "--latency")
    assert "Simulated GPU" in remote("list", "devices")
