"""What a screen reader sees of a program, read straight from its AT-SPI objects on the bus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from desktop import PATIENCE_S
from gi.repository import Gio, GLib

ATSPI = "org.a11y.atspi."
STATES = {"checked": 4, "focused": 12, "pressed": 20, "selected": 23, "sensitive": 24}


class Bus:
    def __init__(self, address: str) -> None:
        flags = Gio.DBusConnectionFlags
        self.connection = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION, None, None
        )

    def call(self, peer: str, path: str, method: str, types: str = "", *values: object) -> Any:  # noqa: ANN401
        """Returns the first value of the reply."""
        interface, _, member = method.rpartition(".")
        arguments = GLib.Variant(f"({types})", values)
        reply = self.connection.call_sync(
            peer, path, interface, member, arguments, None, 0, PATIENCE_S * 1000, None
        )
        return reply.unpack()[0] if reply.n_children() else None

    def ask_daemon(self, method: str, *names: str) -> Any:  # noqa: ANN401
        daemon = "org.freedesktop.DBus"
        return self.call(daemon, "/", f"{daemon}.{method}", "s" * len(names), *names)

    def find_peers(self, pid: int) -> list[str]:
        """A process has one connection for its accessible objects, and one for its actions."""
        peers = [name for name in self.ask_daemon("ListNames") if name.startswith(":")]
        return [
            peer for peer in peers if self.ask_daemon("GetConnectionUnixProcessID", peer) == pid
        ]

    def find_program(self, pid: int) -> "Node | None":
        registry = Node(self, ATSPI + "Registry", "/org/a11y/atspi/accessible/root")
        peers = self.find_peers(pid)
        return next((program for program in registry.children() if program.peer in peers), None)


@dataclass
class Node:
    bus: Bus
    peer: str
    path: str

    def call(self, method: str, types: str = "", *values: object) -> Any:  # noqa: ANN401
        return self.bus.call(self.peer, self.path, ATSPI + method, types, *values)

    def get(self, interface: str, name: str) -> Any:  # noqa: ANN401
        getter = "org.freedesktop.DBus.Properties.Get"
        return self.bus.call(self.peer, self.path, getter, "ss", ATSPI + interface, name)

    @cached_property
    def name(self) -> str:
        name = self.get("Accessible", "Name")
        # GTK 4.8 names a button with a mnemonic twice: "_Save Save".
        return re.sub(r"^(.*)_(.+) \1\2$", r"\1\2", name) if len(name) < 60 else name

    @cached_property
    def role(self) -> str:
        """Newer GTK tells toggle buttons apart; the tests do not."""
        return self.call("Accessible.GetRoleName").removeprefix("toggle ")

    @property
    def description(self) -> str:
        return self.get("Accessible", "Description")

    @property
    def text(self) -> str:
        return self.call("Text.GetText", "ii", 0, self.get("Text", "CharacterCount"))

    def has(self, state: str) -> bool:
        return bool(self.call("Accessible.GetState")[0] >> STATES[state] & 1)

    def set_value(self, value: float) -> None:
        setter, number = "org.freedesktop.DBus.Properties.Set", GLib.Variant("d", value)
        self.bus.call(self.peer, self.path, setter, "ssv", ATSPI + "Value", "CurrentValue", number)

    def extents(self) -> tuple[int, int, int, int]:
        """Left, top, width and height within its window."""
        return self.call("Component.GetExtents", "u", 1)

    def children(self) -> list["Node"]:
        return [Node(self.bus, *child) for child in self.call("Accessible.GetChildren")]

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children():
            yield from child.walk()

    def labels(self) -> list[str]:
        return [node.name for node in self.walk() if node.role == "label"]
