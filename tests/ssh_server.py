"""An sshd of the tests' own, on loopback."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")


def write_program(path: Path, body: str) -> Path:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def serve(home: Path) -> Iterator[dict[str, str]]:
    """Yields an environment whose ssh knows only "server", "dead" and some with odd settings."""
    if not (SSHD and shutil.which("ssh") and shutil.which("ssh-keygen")):
        pytest.skip("needs sshd, ssh and ssh-keygen")
    for key in ("host", "user"):
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", home / key], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (home / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {home}/host\nPidFile {home}/pid\n"
        f"AuthorizedKeysFile {home}/user.pub\nStrictModes no\nUsePAM no\n"
        f"AuthenticationMethods publickey\nPermitUserRC no\nSetEnv HOME={home}\n"
    )
    (home / "known_hosts").write_text(f"[127.0.0.1]:{port} {(home / 'host.pub').read_text()}")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # Root's sshd insists on it.

    # A port that is bound, but not listened on, refuses connections.
    with (
        socket.socket() as dead,
        subprocess.Popen([SSHD, "-D", "-f", home / "sshd_config"]) as sshd,
    ):
        dead.bind(("127.0.0.1", 0))
        (home / "config").write_text(
            f"Host dead\nPort {dead.getsockname()[1]}\n"
            "Host chatty\nRemoteCommand echo hello\nRequestTTY yes\n"
            "PermitLocalCommand yes\nLocalCommand echo hello\n"
            "Host deaf\nStdinNull yes\n"
            "Host tunnel\nSessionType none\n"
            "Host background\nForkAfterAuthentication yes\n"
            f"Host forwarding\nExitOnForwardFailure yes\n"
            f"LocalForward 127.0.0.1:{port} 127.0.0.1:{port}\n"
            "Host mac\nIgnoreUnknown UseKeychain\nUseKeychain yes\n"
            f"Host *\nHostName 127.0.0.1\nPort {port}\nUser {getpass.getuser()}\nBatchMode yes\n"
            f"IdentityFile {home}/user\nIdentitiesOnly yes\nIdentityAgent none\n"
            f"UserKnownHostsFile {home}/known_hosts\n"
        )
        write_program(home / "ssh", f'exec {shutil.which("ssh")} -F {home}/config "$@"')
        try:
            while not (home / "pid").exists():
                assert sshd.poll() is None, "sshd did not start"
                time.sleep(0.02)
            yield os.environ | {"PATH": f"{home}:{os.environ['PATH']}"}
        finally:
            sshd.terminate()
