"""A CUDA program for the stand-in driver. It runs the Python code in its argument, which has the
functions below and the usual modules at hand."""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

MODULES = (os, signal, subprocess, sys, threading, time)
Sides = ctypes.c_int * 3


class Launch(ctypes.Structure):
    """StandInLaunch of stand-in.h."""

    _fields_ = (
        ("name", ctypes.c_char_p),
        *((key, ctypes.c_int) for key in ("registers", "static_smem", "allowed_dynamic_smem")),
        ("padding", ctypes.c_int),
        ("device", ctypes.c_int),
        ("grid", Sides),
        ("block", Sides),
        *(
            (key, ctypes.c_int)
            for key in (
                "dynamic_smem",
                "carveout_percent",
                "shared_per_sm",
                "error",
                "runtime_only",
            )
        ),
        ("duration_ns", ctypes.c_long),
    )


driver = ctypes.CDLL("libcuda.so.1")
names = {}


def launch(name="k", grid=1000, block=256, count=1, **figures):
    # CUPTI's names last as long as the process, which is longer than Python's strings.
    lasting = ctypes.CDLL(None).strdup
    lasting.restype = ctypes.c_void_p
    if name not in names:
        names[name] = ctypes.cast(lasting(os.fsencode(name)), ctypes.c_char_p)
    shapes = (sides if isinstance(sides, tuple) else (sides, 1, 1) for sides in (grid, block))
    grid, block = (Sides(*sides) for sides in shapes)
    figures = {"registers": 32, "duration_ns": 5000, "allowed_dynamic_smem": 49152} | figures
    what = Launch(names[name], grid=grid, block=block, **figures)
    driver.stand_in_launch(ctypes.byref(what), ctypes.c_long(count))


def load(cubin, image=None):
    """The driver is given the image, and makes the cubin of it."""
    code = Path(cubin).read_bytes()
    driver.stand_in_load(Path(image or cubin).read_bytes(), code, ctypes.c_size_t(len(code)))


def again(code):
    subprocess.run([sys.executable, __file__, code], check=True)


def wait():
    """Says that it is ready, and waits to be stopped."""
    print("ready", flush=True)
    time.sleep(600)


if __name__ == "__main__":
    if driver.cuInit(0) == 0:
        for device in range(4):
            driver.stand_in_use_device(device)
        exec(sys.argv[1])
