"""The regret of our recommendation, beside that of NVIDIA's API and of always using 256."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from regret import load_cases, regret


def main() -> None:
    cases = load_cases()
    without_gpu = load_cases(("--arch", "sm_90"))
    choices = {
        "recommended_threads (target 1.05)": [case.shortlist[:1] for case in cases],
        "the best of shortlist (target 1.02)": [case.shortlist for case in cases],
        "recommended_threads with no SM count": [case.shortlist[:1] for case in without_gpu],
        "NVIDIA's API": [[case.api_block] for case in cases],
        "always 256": [[256] for _ in cases],
    }
    for name, sizes in choices.items():
        print("Regret of {}: {:.3f}, worst case {:.2f}".format(name, *regret(cases, sizes)))


if __name__ == "__main__":
    main()
