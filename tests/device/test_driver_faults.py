"""The real back end, where it finds no usable GPU."""

import os
from pathlib import Path

import pytest
from support import WARPFIT, warpfit
from validation import LAUNCH, TOOLS

HAS_CUDA = b"built without CUDA" not in WARPFIT.read_bytes()
HAS_DRIVER = any(Path("/dev", node).exists() for node in ("nvidiactl", "dxg", "nvmap"))
needs_cuda = pytest.mark.skipif(not HAS_CUDA, reason="built without CUDA")
pytestmark = pytest.mark.parametrize("command", [("validate", *LAUNCH), ("list", "devices")])


def fail(command, **variables):
    env = {name: value for name, value in os.environ.items() if name != "CUDA_VISIBLE_DEVICES"}
    result = warpfit(*command, status=3, env=env | variables)
    assert result.stdout == ""
    return result.stderr


@pytest.mark.skipif(HAS_DRIVER, reason="a driver is installed")
def test_no_driver(command):
    assert ("no NVIDIA driver" if HAS_CUDA else "built without CUDA") in fail(command)


@needs_cuda
def test_hidden_devices(command):
    assert "CUDA_VISIBLE_DEVICES is empty" in fail(command, CUDA_VISIBLE_DEVICES="")


@needs_cuda
def test_old_driver(command, tmp_path):
    (tmp_path / "libcuda.so.1").symlink_to(TOOLS / "libold-driver.so")
    assert "too old: it supports CUDA 11.4" in fail(command, LD_LIBRARY_PATH=str(tmp_path))
