import subprocess

import pytest
from support import BUILD


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Where the build is installed."""
    root = tmp_path_factory.mktemp("installed")
    command = ["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet", "--destdir", root]
    subprocess.run(command, check=True)
    return next(root.rglob("bin/warpfit")).parent.parent
