"""The files that releases wrote, and how to compare today's with them."""

import re

from support import ROOT

RELEASED = ROOT / "tests" / "data" / "released" / "0.1.0"
RELEASED_0_2 = RELEASED.parent / "0.2.0"

# The keys of a row that hold advice. Releases named sizes and caps that could harm a kernel, so
# these may differ now.
ADVICE = re.compile(
    "recommended_.*|shortlist|reason|safe_threads|size_basis|block_freedom_reason|notes"
    "|next_(launch_bounds|register_cap|edit)"
)


def narrowed(new: object, old: object) -> object:
    """`new` without the keys that were added since `old`, so that the two compare equal."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: narrowed(new[key], value) for key, value in old.items() if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(narrowed, new, old))
    return new


def assert_keeps_rows(new: list[dict], old: list[dict]) -> None:
    """Every saved value is still there, but for the advice. A row may gain findings."""
    assert len(new) == len(old) > 0
    for new_row, old_row in zip(new, old, strict=True):
        saved = {key: value for key, value in old_row.items() if not ADVICE.fullmatch(key)}
        for key in saved.keys() & {"findings", "severities"}:
            assert set(saved.pop(key)) <= set(new_row[key]), old_row["name"]
        assert narrowed(new_row, saved) == saved


def assert_keeps_tuned_example(new: list[dict], old: list[dict]) -> None:
    """0.2.0 gave the two instances of `attention` different edits, and a template takes only one.
    So attention<32> gets the edit of attention<64>, at the time that 0.2.0 measured for it."""
    assert sum(row["tuning"] is not None for row in old) == 7
    small, large = (row for row in old if "attention" in row["name"])
    tuning, shared = small["tuning"], large["tuning"]
    edit = {key: shared["best"][key] for key in ("launch_bounds", "block_shape")}
    (best,) = (variant for variant in tuning["variants"] if edit.items() <= variant.items())
    speedup = round(tuning["original"]["median_ns"] / best["median_ns"], 4)
    verdict = {"reason", "speedup_low", "speedup_high", "rounds", "notes"}
    tuning = {key: value for key, value in tuning.items() if key not in verdict}
    tuning |= {"best": best, "speedup": speedup, "edit": shared["edit"]}
    assert_keeps_rows(new, [row | {"tuning": tuning} if row is small else row for row in old])


def flags(help_text: str) -> set[str]:
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*(?:=|\b)", help_text))


def macros(header: str) -> set[tuple[str, str]]:
    return set(re.findall(r"^#define (\S+) (.*?)(?: /\*.*)?$", header, re.MULTILINE))
