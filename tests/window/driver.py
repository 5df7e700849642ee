"""Drives the real window from outside, with the keys, the pointer and accessible names."""

import contextlib
import re
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from accessible import Bus, Node
from desktop import PATIENCE_S, Desktop, wait_for
from gi.repository import GLib
from support import WARPFIT_GUI

T = TypeVar("T")

ACTIONS = "/io/github/warpfit/Warpfit/window/1"


DARK = {"ADW_DEBUG_COLOR_SCHEME": "prefer-dark"}
HIGH_CONTRAST = {"ADW_DEBUG_HIGH_CONTRAST": "1"}


def write_settings(home: Path, text: str) -> Path:
    path = home / ".config" / "warpfit" / "settings.ini"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


class Window:
    def __init__(
        self,
        desktop: Desktop,
        home: Path,
        *args: object,
        command: Sequence[object] = (WARPFIT_GUI,),
        env: dict[str, str] | None = None,
        **options: object,
    ) -> None:
        self.desktop = desktop
        self.bus = Bus(desktop.address)
        self.log = home / "stderr"
        self.scale = int((env or {}).get("GDK_SCALE", 1))
        wait_for(lambda: self.bus.ask_daemon("NameHasOwner", "org.a11y.atspi.Registry"), "AT-SPI")
        desktop.run("xdotool", "mousemove", 9999, 9999)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*map(str, command), *map(str, args)],
                env={**desktop.env, "HOME": str(home), **(env or {})},
                cwd=home,
                stdin=subprocess.DEVNULL,
                stderr=log,
                **options,
            )
        self.root = self.wait(lambda: self.bus.find_program(self.process.pid), "the program")
        self.peer = self.wait(
            lambda: set(self.bus.find_peers(self.process.pid)) - {self.root.peer}
        ).pop()
        self.id = self.focus("Warpfit$")

    # ---- Looking ----

    def wait(self, condition: Callable[[], T], what: str = "") -> T:
        def attempt() -> T | None:
            assert self.process.poll() is None, (
                f"ended, {self.process.returncode}: {self.log.read_text()}"
            )
            try:
                return condition()
            except GLib.Error:
                return None  # A widget went away while the tree was read.

        return wait_for(attempt, lambda: f"{what}; the window shows {self.root.labels()}")

    def find(self, role: str, name: str) -> Node:
        """The first node of that role whose whole name fits the pattern."""

        def search() -> Node | None:
            nodes = (node for node in self.root.walk() if re.fullmatch(role, node.role))
            return next((node for node in nodes if re.fullmatch(name, node.name, re.S)), None)

        return self.wait(search, f"{role} {name!r}")

    def sees(self, *parts: str) -> str:
        """Waits for a label that has all the parts, and returns it."""
        return self.find("label", "".join(f"(?=.*{re.escape(p)})" for p in parts) + ".*").name

    def lacks(self, part: str) -> None:
        self.wait(lambda: not any(part in text for text in self.root.labels()), f"no {part!r}")

    def expect(self, read: Callable[[], T], expected: T) -> None:
        self.wait(lambda: read() == expected, f"expected {expected!r}")

    def rows(self) -> list[list[str]]:
        """The labels of each row of the kernel list."""
        return [row.labels() for row in self.find("list", "Kernels").children()]

    def names(self) -> list[str]:
        return [row[0] for row in self.rows()]

    def table(self) -> list[list[str]]:
        """The cells of the table on show."""
        rows = (node.children() for node in self.root.walk() if node.role.endswith("row"))
        return [[cell.labels()[0] for cell in row] for row in rows if row and "cell" in row[0].role]

    def chart(self, title: str) -> str:
        """A chart in words."""
        return self.find("image", title).description

    def value(self, name: str) -> str:
        return self.find("text box", name).text

    def screenshot(self, path: Path) -> None:
        self.desktop.run("import", "-depth", 8, "-window", self.id, path)

    def count_pixels(self, color: str) -> int:
        path = self.log.with_name("shot.ppm")
        self.screenshot(path)
        return path.read_bytes().count(bytes.fromhex(color))

    # ---- Acting ----

    def xdotool(self, *args: object) -> str:
        return self.desktop.run("xdotool", *args)

    def find_windows(self, title: str) -> list[str]:
        return self.xdotool("search", "--onlyvisible", "--name", title).split()

    def focus(self, title: str) -> str:
        """There is no window manager to give a new window the keyboard."""
        window = self.wait(lambda: self.find_windows(title), f"a window {title!r}")[-1]
        self.xdotool("windowfocus", "--sync", window)
        return window

    def keys(self, *keys: str) -> None:
        self.xdotool("key", *keys)

    def type(self, text: object) -> None:
        self.xdotool("type", "--delay", 1, "--", text)

    def point(self, node: Node, across: float = 0.5, down: float = 0.5) -> None:
        left, top, width, height = self.wait(lambda: node.extents()[2] > 0 and node.extents())
        x, y = (round(self.scale * at) for at in (left + across * width, top + down * height))
        self.xdotool("mousemove", "--window", self.id, x, y)

    def click(self, node: Node, across: float = 0.5, down: float = 0.5) -> None:
        self.point(node, across, down)
        self.xdotool("click", 1)

    def press(self, name: str, role: str = "button") -> None:
        self.find(role, name).call("Action.DoAction", "i", 0)

    def enter(self, name: str, text: object) -> None:
        """Types into a field, over what it holds, and presses Enter."""
        self.click(self.find("text box", name))
        self.keys("ctrl+a", "BackSpace")
        self.type(text)
        self.keys("Return")

    def select(self, name: str) -> None:
        self.wait(lambda: name in self.names(), f"a kernel {name!r}")
        row = self.find("list", "Kernels").children()[self.names().index(name)]
        self.click(row)
        self.wait(lambda: row.has("selected"), f"{name!r} selected")

    def paste(self, text: str) -> None:
        self.desktop.set_clipboard(text)
        self.press("Paste")

    def choose_target(self, query: str) -> None:
        self.keys("ctrl+g")
        self.find("search box", "Search GPUs")
        self.type(query)
        self.keys("Return")

    def choose_from_menu(self, button: str, item: str) -> None:
        self.click(self.find("button", button))
        self.press(item, role="menu item.*")
        self.wait(lambda: not any("menu item" in node.role for node in self.root.walk()), "no menu")

    def choose_file(self, title: str, path: Path, closes: bool = False) -> None:
        """Answers a file dialog, which may be the last thing that the window shows."""
        self.focus(title)
        self.keys("ctrl+l", "ctrl+a")
        self.type(path)

        # The dialog ignores Enter while it is still looking at what was typed.
        def accept() -> bool:
            if self.find_windows(title):
                self.keys("Return")
            return not self.find_windows(title)

        wait_for(accept, "the dialog to close")
        if not closes:
            self.focus("Warpfit$")

    def act(self, action: str, parameter: str | None = None) -> None:
        """Activates one of the window's actions over the bus, as a desktop's menu would."""
        values = [] if parameter is None else [GLib.Variant.parse(None, parameter)]
        self.bus.call(
            self.peer, ACTIONS, "org.gtk.Actions.Activate", "sava{sv}", action, values, {}
        )

    def open(self, *paths: Path) -> None:
        self.act(
            "open-paths", GLib.Variant.new_bytestring_array(list(map(str, paths))).print_(True)
        )

    def write(self, action: str, detail: str, path: Path) -> None:
        """Does what a save dialog does when a path is chosen."""
        self.act(action, GLib.Variant("(say)", (detail, bytes(path) + b"\0")).print_(True))

    def ends(self) -> None:
        status = self.process.wait(PATIENCE_S)
        assert status == 0, f"exit status {status}: {self.log.read_text()}"

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *exception: object) -> None:
        """Closes without saving, and checks that nothing went wrong up to the very end."""
        try:
            if self.process.poll() is None:
                with contextlib.suppress(GLib.Error):  # It may end before it replies.
                    self.act("discard", "'close'")
            self.ends()
        finally:
            self.process.kill()
            self.bus.connection.close_sync()
