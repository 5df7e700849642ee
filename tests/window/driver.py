"""Drives the real window from outside, with the keys, the pointer and accessible names."""

import contextlib
import re
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import dbus
from accessible import Bus, BusError, Node, read_names
from desktop import PATIENCE_S, Desktop, wait_for
from gi.repository import GLib
from support import WARPFIT_GUI

T = TypeVar("T")

ACTIONS = "/io/github/warpfit/Warpfit/window/1"


MNEMONICS = {
    "Threads per block": "alt+t",
    "Registers per thread": "alt+r",
    "Shared memory per block": "alt+s",
    "Barriers per block": "alt+b",
}

# GTK's clipboard and file dialog leak, so only test_window_leaks.py looks for leaks. No test needs
# the GL driver, which is slow to load.
DEFAULTS = {"LSAN_OPTIONS": "detect_leaks=0", "GDK_DEBUG": "gl-disable"}

DARK = {"ADW_DEBUG_COLOR_SCHEME": "prefer-dark"}
HIGH_CONTRAST = {"ADW_DEBUG_HIGH_CONTRAST": "1"}


def write_settings(home: Path, text: str) -> Path:
    path = home / ".config" / "warpfit" / "settings.ini"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def first_label(node: Node) -> str:
    """Empty for a row or a cell that GTK has made but not yet filled."""
    return next(iter(node.labels()), "")


def has_focus(node: Node) -> bool:
    """A widget that has gone, as a toast does after five seconds, has none."""
    try:
        return node.has("focused")
    except BusError:
        return False


def to_dbus(value: GLib.Variant) -> object:
    """An action's parameter, with its type, which Python's own values would lose."""
    kind = value.get_type_string()
    if kind.startswith("("):
        return tuple(to_dbus(value.get_child_value(i)) for i in range(value.n_children()))
    if kind.startswith("a"):
        return dbus.Array(value.unpack(), signature=kind[1:])
    return dbus.UInt32(value.unpack()) if kind == "u" else value.unpack()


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
        self.patience_s = PATIENCE_S
        self.bus = Bus(desktop.address)
        self.log = home / "stderr"
        self.scale = int((env or {}).get("GDK_SCALE", 1))
        wait_for(lambda: self.bus.ask_daemon("NameHasOwner", "org.a11y.atspi.Registry"), "AT-SPI")
        desktop.run("xdotool", "mousemove", 9999, 9999)
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*map(str, command), *map(str, args)],
                env={**desktop.env, **DEFAULTS, "HOME": str(home), **(env or {})},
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
            except BusError:
                return None  # A widget went away while the tree was read.

        return wait_for(
            attempt, lambda: f"{what}; the window shows {self.root.labels()}", self.patience_s
        )

    def find(self, role: str, name: str) -> Node:
        """The first node of that role whose whole name fits the pattern."""

        def search() -> Node | None:
            nodes = [node for node in self.root.walk() if re.fullmatch(role, node.role)]
            read_names(nodes)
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
        return [first_label(row) for row in self.find("list", "Kernels").children()]

    def table(self) -> list[list[str]]:
        """The cells of the table on show."""
        rows = (node.children() for node in self.root.walk() if node.role.endswith("row"))
        return [list(map(first_label, row)) for row in rows if row and "cell" in row[0].role]

    def kernels(self) -> list[dict[str, str]]:
        """The lines of the Kernels page, by the titles of the columns on show."""
        titles = self.find(".*", "Table of Kernels").children()[0].labels()
        return [dict(zip(titles, row, strict=False)) for row in self.table()]

    def column(self, title: str) -> list[str | None]:
        return [line.get(title) for line in self.kernels()]

    def chart(self, title: str) -> str:
        """A chart in words."""
        return self.find("image", title).description

    def value(self, name: str) -> str:
        return self.find("text box", name).text

    def screenshot(self, path: Path) -> None:
        self.desktop.run("import", "-depth", 8, "-window", self.id, path)

    def count_pixels(self, *colors: str) -> int:
        path = self.log.with_name("shot.ppm")
        self.screenshot(path)
        return sum(path.read_bytes().count(bytes.fromhex(color)) for color in colors)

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
        # Newer GTK reports a place without the window's frame and the padding around the node.
        left, top = (at - 2 * min(0, self.root.children()[0].extents()[0]) for at in (left, top))
        x, y = (round(self.scale * at) for at in (left + across * width, top + down * height))
        self.xdotool("mousemove", "--window", self.id, x, y)

    def click(self, node: Node, across: float = 0.5, down: float = 0.5) -> None:
        self.point(node, across, down)
        self.xdotool("click", 1)

    def press(self, name: str, role: str = "button") -> None:
        self.find(role, name).call("Action.DoAction", "i", 0)

    def enter(self, name: str, text: object) -> None:
        """Goes to a field by keyboard, types over what it holds, and presses Enter."""
        field = self.find("text box", name)
        if name in MNEMONICS:
            self.keys(MNEMONICS[name])
            self.wait(lambda: field.has("focused"), f"the focus on {name!r}")
        else:
            self.tab_to("text box", name)
        self.keys("ctrl+a")
        self.type(text)
        self.keys("Return")

    def tab_to(self, role: str, name: str) -> None:
        """Moves the focus there with the Tab key."""
        target = self.find(role, name)
        nodes = self.wait(lambda: [node for node in self.root.walk() if node.role != "label"])

        def get_focus() -> list[str]:
            return [node.path for node in nodes if has_focus(node)]

        for _ in nodes:
            if target.path in (before := get_focus()):
                return
            self.keys("Tab")
            self.wait(lambda b=before: get_focus() != b, "the focus to move")
        raise AssertionError(f"Tab does not reach {name!r}")

    def select(self, name: str) -> None:
        self.wait(lambda: name in self.names(), f"a kernel {name!r}")
        row = self.find("list", "Kernels").children()[self.names().index(name)]
        self.click(row, down=0.8)  # Newer GTK reports a row as higher up than it is.
        self.wait(lambda: row.has("selected"), f"{name!r} selected")

    def paste(self, text: str) -> None:
        self.desktop.set_clipboard(text)
        self.press("Paste")

    def choose_target(self, query: str) -> None:
        self.keys("ctrl+g")
        self.find("search box", "Search GPUs")
        self.type(query)
        self.keys("Return")

    def choose_from_menu(self, button: str, position: int, name: str) -> None:
        """Goes by position, because newer GTK gives a menu's items no accessible names."""

        def items() -> list[Node]:
            return [node for node in self.root.walk() if node.role.startswith("menu item")]

        self.find("button", button).children()[0].call("Action.DoAction", "i", 0)
        item = self.wait(items, "the menu")[position]
        assert item.name == "" or re.fullmatch(name, item.name)
        item.call("Action.DoAction", "i", 0)
        self.wait(lambda: not items(), "the menu to close")

    def choose_file(self, title: str, path: Path, closes: bool = False) -> None:
        """Answers a file dialog, which may be the last thing that the window shows."""
        self.focus(title)
        self.keys("ctrl+l")

        def find_in_dialog(role: str, fits: Callable[[Node], bool]) -> Node:
            def search() -> Node | None:
                dialogs = [node for node in self.root.children() if re.search(title, node.name)]
                nodes = (node for dialog in dialogs for node in dialog.walk() if node.role == role)
                return next(filter(fits, nodes), None)

            return self.wait(search, f"the dialog's {role}")

        # Typing would race with the dialog's own completion of the path.
        field = find_in_dialog("text box", lambda node: node.has("focused"))
        field.call("EditableText.SetTextContents", "s", str(path))
        button = find_in_dialog("button", lambda node: node.name in {"Open", "Save"})

        # The dialog ignores the button while it is still looking at what was typed. Repeating the
        # Enter key instead could press a button of the window behind, once the dialog has gone.
        def accept() -> bool:
            with contextlib.suppress(BusError):  # The button goes with the dialog.
                button.call("Action.DoAction", "i", 0)
            return not self.find_windows(title)

        wait_for(accept, "the dialog to close")
        if not closes:
            self.focus("Warpfit$")

    def act(self, action: str, parameter: str | None = None) -> None:
        """Activates one of the window's actions over the bus, as a desktop's menu would."""
        values = [] if parameter is None else [to_dbus(GLib.Variant.parse(None, parameter))]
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

    def answer(self, question: str, button: str) -> None:
        """Presses a button of the dialog that asks before work is lost."""

        def search() -> Node:
            dialog = next(node for node in self.root.children()[::-1] if question in node.labels())
            buttons = (node for node in dialog.walk() if node.role == "button")
            return next(node for node in buttons if node.name.lstrip("_") == button)

        self.sees(question)
        pressed = self.wait(search, f"the button {button!r}")
        with contextlib.suppress(BusError):  # The program may end before it replies.
            pressed.call("Action.DoAction", "i", 0)

    def saved(self, path: Path) -> None:
        """A file appears whole. After a workspace, the title also loses its mark."""
        self.wait(path.exists, f"{path.name} to be written")
        if path.suffix == ".warpfit":
            self.wait(lambda: "•" not in self.root.children()[0].name, "the saved title")

    def ends(self) -> None:
        status = self.process.wait(PATIENCE_S)
        assert status == 0, f"exit status {status}: {self.log.read_text()}"

    def __enter__(self) -> "Window":
        return self

    def __exit__(self, *exception: object) -> None:
        """Closes without saving, and checks that nothing went wrong up to the very end."""
        try:
            if self.process.poll() is None:
                # A key cancels a pending tooltip, which GTK 4.8 would show on a destroyed popover.
                self.keys("shift")
                with contextlib.suppress(BusError):  # It may end before it replies.
                    self.act("discard", "'close'")
            self.ends()
        finally:
            self.process.kill()
            self.bus.connection.close()
