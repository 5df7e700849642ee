"""The traces of a job's ranks, opened together."""

import os

from programs import SETTINGS, needs_stand_in, stand_in
from support import kernels, warpfit

pytestmark = needs_stand_in


def save_job(folder):
    """Rank 1 of the three takes three times as long in flux."""
    for rank, ns in enumerate((100000, 300000, 100000)):
        code = f"launch('flux', count=10, duration_ns={ns}); launch('even', duration_ns=900000)"
        variables = os.environ | SETTINGS | {"PMI_RANK": str(rank), "PMI_SIZE": "3"}
        warpfit("trace", "-o", folder / "t-%r.json", "--", *stand_in(code), env=variables)
    return [folder / f"t-{rank}.json" for rank in range(3)]


def test_the_ranks_are_merged_and_compared(launch, tmp_path):
    window = launch(*save_job(tmp_path))
    window.expect(
        window.rows,
        [["flux", "100%", "⚠ 5 ms · rank imbalance · sm_90"], ["even", "100%", "2.7 ms · sm_90"]],
    )
    window.sees("Ran 30 times on 3 ranks for 5 ms.")
    window.sees("Rank 1 takes 3× as long as rank 0: 3 ms against 1 ms.")

    window.write("export-to", "json", tmp_path / "job.json")
    window.saved(tmp_path / "job.json")
    rows = [row for row in kernels("report", tmp_path / "job.json") if row["name"] == "flux"]
    assert [(row["rank"], row["time_percent"] > 30) for row in rows] == [
        (0, False),
        (1, True),
        (2, False),
    ]
