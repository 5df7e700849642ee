#!/usr/bin/env python3
"""Says which tests in meson's testlog.json skipped, and in CI fails unless they need a GPU.

tests/conftest.py holds the tests in Python to the same rule.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path


def find_skips(log: Path) -> Iterator[str]:
    for program in map(json.loads, log.read_text().splitlines()):
        cases = re.findall(r"^ok \d+ (.*# SKIP.*)", program["stdout"], re.MULTILINE)
        yield from (f"{program['name']}: {case}" for case in cases)
        if program["result"] == "SKIP" and not cases:
            yield f"{program['name']}: it ran no test"


if __name__ == "__main__":
    skips = list(find_skips(Path(sys.argv[1])))
    for skip in skips:
        print(skip)
    if os.environ.get("CI") == "true" and any("# SKIP needs a GPU" not in skip for skip in skips):
        sys.exit("In CI, only the lack of a GPU may skip a test.")
