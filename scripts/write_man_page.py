#!/usr/bin/env python3
"""Prints the man page from the --help of warpfit. The arguments are the command that runs it."""

import re
import subprocess
import sys

OPENING = """\
.TH WARPFIT 1 "" "{version}" "User Commands"
.SH NAME
warpfit, warpfit\\-gui \\- CUDA occupancy calculator, tracer and launch tuner
.SH SYNOPSIS
.B warpfit
.IR COMMAND " [" OPTION ]...
.br
.B warpfit\\-gui
.RI [ FILE ]...
.SH DESCRIPTION
Warpfit works out how many blocks of a CUDA kernel fit on an SM, what limits them and which block
size to launch. It reads compiler logs, binaries, source files, profiler exports and CSV files,
traces the launches of a running program, and times other launches of its kernels.
.B warpfit\\-gui
shows the same in a window. Only validating, tracing and tuning need a GPU,
and only compiling needs the CUDA toolkit.
.SH COMMANDS"""

CLOSING = """\
.SH EXIT STATUS
0 done; 1 a check or the traced program failed; 2 bad usage or input;
3 no usable GPU or toolkit; 130 interrupted.
.SH SEE ALSO
The manual, which is installed under
.IR share/doc/warpfit ."""


def ask(*command: str) -> str:
    return subprocess.check_output(command, encoding="utf-8")


def escape(text: str) -> str:
    text = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
    return "\\&" + re.sub(r"[^\x00-\x7f]", lambda match: f"\\[u{ord(match[0]):04X}]", text)


def print_flags(block: str) -> None:
    for flag, meaning in re.findall(r"^  (-.*?)  +(.*)", block, re.MULTILINE):
        print(f".TP\n\\fB{escape(flag)}\\fR\n{escape(meaning)}")


def print_code(block: str) -> None:
    print(".PP\n.nf", *(escape(line.strip()) for line in block.splitlines()[1:]), ".fi", sep="\n")


def main(program: list[str]) -> None:
    print(OPENING.format(version=ask(*program, "--version").strip()))
    launch_fields = ""
    for command in re.findall(r"^  ([a-z]+)  ", ask(*program, "--help"), re.MULTILINE):
        usage, summary, *blocks = ask(*program, command, "--help").strip().split("\n\n")
        print(f".SS {command}\n{escape(summary)}")
        print_code(usage)
        for block in blocks:
            if block.startswith("Launch fields"):
                launch_fields = block
                print(".PP\nIt takes the launch fields below, and:")
            elif block.startswith("Examples"):
                print(".PP\nExamples:")
                print_code(block)
            else:
                print_flags(block)
    print(
        ".SH LAUNCH FIELDS\nEach fills its field in for every kernel whose input does not state it."
    )
    print_flags(launch_fields)
    print(CLOSING)


if __name__ == "__main__":
    main(sys.argv[1:])
