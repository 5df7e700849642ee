"""The files that 0.1.0 wrote, and how to compare today's with those of any release."""

import re

from support import ROOT

RELEASED = ROOT / "tests" / "data" / "released" / "0.1.0"

# The keys of a row that hold advice. Releases named sizes and caps that could harm a kernel, so
# these may differ now.
ADVICE = re.compile(
    "recommended_.*|shortlist|reason|safe_threads|block_freedom_reason|notes"
    "|next_(launch_bounds|register_cap|edit)"
)


def narrowed(new: object, old: object) -> object:
    """`new` without the keys that were added since `old`, so that the two compare equal."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: narrowed(new[key], value) for key, value in old.items() if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(narrowed, new, old))
    return new


def flags(help_text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*(?:=|\b)", help_text))


def macros(header: str) -> set[tuple[str, str]]:
    return set(re.findall(r"^#define (\S+) (.*?)(?: /\*.*)?$", header, re.MULTILINE))
