"""Scores block-size choices against measured times."""

import csv
import io
import statistics
from collections import defaultdict
from dataclasses import dataclass

from support import ROOT, kernels

GPUS = {"h100": "H100 80GB HBM3", "h200": "H200"}
FIELDS = ("registers", "static_smem", "smem_per_thread", "barriers", "total_threads")


@dataclass
class Case:
    """One kernel at one problem size."""

    microseconds: dict[int, float]
    api_block: int
    shortlist: list[int]


def load_cases(card: str) -> list[Case]:
    """The cases measured on "h100" or "h200", each with the shortlist that warpfit gives for it."""
    groups = defaultdict(list)
    with (ROOT / f"tests/data/timings-{card}.csv").open() as file:
        for row in csv.DictReader(file):
            groups[(row["kernel"], *(row[field] for field in FIELDS))].append(row)

    launches = io.StringIO()
    csv.writer(launches).writerows([("name", *FIELDS), *groups])
    advised = kernels(
        "report", "--gpu", GPUS[card], "--any-size", "*", "-", input=launches.getvalue()
    )
    return [
        Case(
            {int(row["threads"]): float(row["microseconds"]) for row in rows},
            int(rows[0]["api_block"]),
            advice["shortlist"],
        )
        for rows, advice in zip(groups.values(), advised, strict=True)
    ]


def regret(cases: list[Case], choices: list[list[int]]) -> tuple[float, float]:
    """The best of each case's choices over its best time: the geometric mean, and the worst."""
    ratios = [
        min(case.microseconds[size] for size in sizes) / min(case.microseconds.values())
        for case, sizes in zip(cases, choices, strict=True)
    ]
    return statistics.geometric_mean(ratios), max(ratios)
