"""Shell code that answers as the server of a job would."""

import base64
import json
import shlex
from pathlib import Path
from typing import Any

from support import warpfit

VERSION = warpfit("--version").stdout.split()[1]


def event(name: str, **values: object) -> str:
    return f"echo {shlex.quote(f'warpfit:{name} {json.dumps(values)}')}"


HEADER = event("header", version=VERSION)
SUMMARY = event("summary", fault=None)


def results(recording: Path, n_lines: int | None = None) -> str:
    """Sends a recorded validation, or only its first lines and no summary."""
    lines = f"sed -n '1,{n_lines or '$'}s/^/warpfit:result /p' {shlex.quote(str(recording))}"
    return f"{HEADER}; {lines}" + ("" if n_lines else f"; {SUMMARY}")


def released(version: str) -> str:
    """As 0.1.0 and 0.2.0 do, it tells its version whatever follows, and knows no job."""
    return f'[ "$1" = --version ] && echo "warpfit {version}" || exit 2'


def encode(**request: object) -> str:
    return base64.b64encode(json.dumps(request).encode()).decode()


def decode(word: str) -> dict[str, Any]:
    return json.loads(base64.b64decode(word))
