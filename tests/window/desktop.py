"""A private display and message bus, on which the window runs as it would on a desktop."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from support import WARPFIT_GUI

T = TypeVar("T")

PATIENCE_S = 60
REGISTRY = shutil.which("at-spi2-registryd", path="/usr/libexec:/usr/lib:/usr/lib/at-spi2-core")

# Without service folders, so that nothing of the real desktop is started.
BUS_CONFIG = """<busconfig>
  <listen>unix:tmpdir=/tmp</listen>
  <limit name="max_replies_per_connection">50000</limit>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""

# A blinking cursor and animations only cost time, and the font decides what fits.
GTK_SETTINGS = """[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-font-name=Cantarell 11
gtk-xft-hintstyle=hintslight
gtk-xft-rgba=none
gtk-decoration-layout=:close
"""


def missing() -> list[str]:
    """What this machine lacks to drive the window."""
    lacking = [
        name for name in ("Xvfb", "dbus-daemon", "xdotool", "xclip") if not shutil.which(name)
    ]
    if REGISTRY is None:
        lacking.append("at-spi2-core")
    if not WARPFIT_GUI.exists():
        lacking.append("a build with the window")
    lacking += [f"python3-{name}" for name in ("dbus", "gi") if find_spec(name) is None]
    return lacking


def wait_for(
    condition: Callable[[], T], what: str | Callable[[], str] = "", patience_s: float = PATIENCE_S
) -> T:
    """Returns the condition's value as soon as it is true."""
    deadline, pause_s = time.monotonic() + patience_s, 0.05
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"timed out: {what() if callable(what) else what}")
        # Looking takes time from the window, which is evidently busy.
        time.sleep(pause_s)
        pause_s = min(2 * pause_s, 0.3)
    return value


class Desktop:
    def __init__(self, folder: Path, screen: str = "1400x1000") -> None:
        self.processes: list[subprocess.Popen[str]] = []
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("XDG_", "GTK_", "GDK_", "WAYLAND_", "NO_AT_", "LC_"))
        }
        config = folder / "bus.conf"
        config.write_text(BUS_CONFIG)
        (folder / "gtk-4.0").mkdir()
        (folder / "gtk-4.0" / "settings.ini").write_text(GTK_SETTINGS)
        display = self.serve(
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            f"{screen}x24",
            "-nolisten",
            "tcp",
            "-noreset",
        )
        self.address = self.serve("dbus-daemon", f"--config-file={config}", "--print-address")
        self.env.update(
            DISPLAY=f":{display}",
            DBUS_SESSION_BUS_ADDRESS=self.address,
            AT_SPI_BUS_ADDRESS=self.address,
            XDG_CACHE_HOME=str(folder / "cache"),
            XDG_CONFIG_DIRS=str(folder),
            XDG_RUNTIME_DIR=str(folder),
            LC_ALL="C.UTF-8",
            G_DEBUG="fatal-warnings",
            GDK_BACKEND="x11",
            GIO_USE_VFS="local",
            GSETTINGS_BACKEND="memory",
            GSK_RENDERER="cairo",
            ADW_DISABLE_PORTAL="1",
        )
        self.start(str(REGISTRY))

    def start(self, *command: str) -> subprocess.Popen[str]:
        self.processes.append(
            subprocess.Popen(
                command, env=self.env, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        )
        return self.processes[-1]

    def serve(self, *command: str) -> str:
        """Starts a server, and returns the line that it prints when it is ready."""
        line = self.start(*command).stdout.readline().strip()
        assert line, f"{command[0]} did not start"
        return line

    def run(self, *command: object) -> str:
        return subprocess.run(
            list(map(str, command)),
            env=self.env,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        ).stdout

    def get_clipboard(self) -> str:
        return self.run("xclip", "-selection", "clipboard", "-out")

    def set_clipboard(self, text: str) -> None:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = ["xclip", "-selection", "clipboard"]
        subprocess.run(command, input=text.encode(), env=self.env, check=True, **quiet)
        wait_for(lambda: self.get_clipboard() == text, "the clipboard")

    def __enter__(self) -> "Desktop":
        return self

    def __exit__(self, *exception: object) -> None:
        for process in reversed(self.processes):
            process.terminate()
            process.communicate()
