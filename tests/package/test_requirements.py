"""What the scripts and the build do on a system that lacks something, or has it too old."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import ROOT

UBUNTU_22_04 = {"libglib2.0-dev": "2.72.4-0ubuntu2.4", "meson": "0.61.2-1"}
UBUNTU_22_04 |= {"libgtk-4-dev": "4.6.9+ds-0ubuntu0.22.04.2", "libadwaita-1-dev": "1.1.7-0ubuntu0"}
UBUNTU_24_04 = {"libglib2.0-dev": "2.80.0-6ubuntu3", "meson": "1.3.2-1ubuntu1"}
UBUNTU_24_04 |= {"libgtk-4-dev": "4.14.5+ds-0ubuntu0.4", "libadwaita-1-dev": "1.5.0-1ubuntu2"}

# A file named after a package or a library holds its version. apt knows none before an update.
MOCKS = {
    "apt-get": 'echo "$*" >>"$SYSTEM/apt-get.log"',
    "apt-cache": 'grep -qs update "$SYSTEM/apt-get.log" || exit 0\n'
    'echo "  Candidate: $(cat "$SYSTEM/offered/$2" || echo 1)"',
    "dpkg-query": 'version=$(cat "$SYSTEM/installed/$4") && echo "installed $version"',
    "pkg-config": 'cat "$SYSTEM/found/$2"',
    "meson": 'cat "$SYSTEM/found/meson"',
    "id": "echo 0",
    "micromamba": "exit 1",
}
TOOLS = [
    "cat",
    "cut",
    "dirname",
    "env",
    "grep",
    "realpath",
    "sed",
    "sort",
    "tr",
    "uname",
    "xargs",
    "echo",
]


@dataclass
class System:
    """One on which nothing can really be installed, as only the mocks are on PATH."""

    folder: Path

    def set_versions(self, state: str, versions: dict[str, str]) -> None:
        (self.folder / state).mkdir(exist_ok=True)
        for name, version in versions.items():
            (self.folder / state / name).write_text(f"{version}\n")

    def remove(self, program: str) -> None:
        (self.folder / "bin" / program).unlink()

    def run(self, script: str, *arguments: str, status: int = 0) -> str:
        environment = {"PATH": str(self.folder / "bin"), "SYSTEM": str(self.folder)}
        command = [ROOT / "scripts" / script, *arguments]
        result = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (result.returncode, result.stdout) == (status, ""), result.stderr
        return result.stderr

    def list_installs(self) -> set[str]:
        log = self.folder / "apt-get.log"
        lines = log.read_text().splitlines() if log.exists() else []
        return {word for line in lines if line.startswith("install") for word in line.split()}


@pytest.fixture
def system(tmp_path: Path) -> System:
    (tmp_path / "bin").mkdir()
    for name, body in MOCKS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    for name in TOOLS:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name) or name)
    return System(tmp_path)


@pytest.mark.parametrize(
    "script",
    [
        "run",
        "test",
        "build",
        "package",
        "lint",
        "fuzz",
        "sanitize",
        "coverage",
        "bench",
        "screenshots",
        "test-aarch64",
    ],
)
def test_an_old_system_is_left_alone(system: System, script: str) -> None:
    system.set_versions("offered", UBUNTU_22_04)
    said = system.run(script, status=1)
    assert system.list_installs() == set()
    assert "glib-2.0 2.74 is needed, and this system has 2.72.4\n" in said
    assert "meson 1.0 is needed, and this system has 0.61.2\n" in said
    assert "the wheel or the tarball" in said and "scripts/package --only" in said


@pytest.mark.parametrize(
    ("version", "status"),
    [("2.73.3-3", 1), ("2.74", 0), ("2.74.0-1", 0), ("2.100.1-1", 0), ("1:2.8.0-1", 1)],
)
def test_the_oldest_glib(system: System, version: str, status: int) -> None:
    system.set_versions("offered", UBUNTU_24_04 | {"libglib2.0-dev": version})
    system.run("install-packages", "build", status=status)
    assert ("libglib2.0-dev" in system.list_installs()) == (status == 0)


def test_packages_that_are_installed_but_too_old_are_refused(system: System) -> None:
    system.set_versions("offered", UBUNTU_22_04)
    system.set_versions("installed", UBUNTU_22_04)
    assert "2.72.4" in system.run("install-packages", "build", status=1)


def test_only_what_is_missing_or_too_old_is_installed(system: System) -> None:
    system.set_versions("offered", UBUNTU_24_04)
    system.set_versions("installed", UBUNTU_24_04 | {"gcc": "4:13.2.0-7", "meson": "0.61.2-1"})
    system.run("install-packages", "build", "window")
    assert {"meson", "libcsv-dev", "libgtksourceview-5-dev"} <= system.list_installs()
    assert not {"gcc", "libglib2.0-dev", "libgtk-4-dev"} & system.list_installs()


def test_nothing_missing_asks_apt_nothing(system: System) -> None:
    system.set_versions("installed", {"python3-pip": "22.0.2"})
    assert system.run("install-packages", "tools") == ""
    assert not (system.folder / "apt-get.log").exists()


def test_newer_copies_from_elsewhere_count_and_an_old_gtk_is_left_out(system: System) -> None:
    system.set_versions("offered", UBUNTU_22_04)
    system.set_versions("found", {"glib-2.0": "2.80.0", "meson": "1.4.0"})
    said = system.run("install-packages", "build", "window")
    assert "too old for the window" in said and "gtk4 4.8 is needed" in said
    assert "libcsv-dev" in system.list_installs()
    assert not {"meson", "libglib2.0-dev", "libgtk-4-dev"} & system.list_installs()


@pytest.mark.parametrize(
    ("version", "status", "words"),
    [("2.68.4", 1, "this system has 2.68.4"), ("2.80.0", 0, "equivalents of")],
)
def test_without_apt(system: System, version: str, status: int, words: str) -> None:
    system.remove("apt-get")
    system.set_versions("found", {"glib-2.0": version})
    assert words in system.run("install-packages", "build", status=status)


def test_without_root_or_sudo(system: System) -> None:
    (system.folder / "bin/id").write_text("#!/bin/sh\necho 1000\n")
    assert "apt-get install python3-pip" in system.run("install-packages", "tools", status=1)
    assert not (system.folder / "apt-get.log").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "micromamba"),
        (["--only", "deb,rpm"], "not rpm"),
        (["--only"], "takes"),
        (["-h"], "usage"),
    ],
)
def test_package_refuses_before_it_installs(
    system: System, arguments: list[str], words: str
) -> None:
    system.remove("micromamba")
    assert words in system.run("package", *arguments, status=2)
    assert not (system.folder / "apt-get.log").exists()


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ({"CC": "no-such-compiler"}, "needs a C compiler"),
        ({"PKG_CONFIG_LIBDIR": os.devnull, "CMAKE": "false"}, "files of GLib 2.74, jansson, libdw"),
    ],
)
def test_the_build_names_what_it_lacks(
    tmp_path: Path, variables: dict[str, str], words: str
) -> None:
    """This is what someone who builds through pip reads."""
    environment = {"PATH": os.environ["PATH"], **variables}
    command = ["meson", "setup", tmp_path, ROOT]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode != 0
    assert words in result.stdout
    assert "apt-get install gcc " in result.stdout and " libyajl-dev " in result.stdout
