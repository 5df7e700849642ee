"""The regret of our recommendation, beside that of NVIDIA's API and of always using 256."""

from regret import GPUS, load_cases, regret


def main() -> None:
    for card, gpu in GPUS.items():
        cases = load_cases(card)
        choices = {
            "recommended_threads (target 1.05)": [case.shortlist[:1] for case in cases],
            "the best of shortlist (target 1.02)": [case.shortlist for case in cases],
            "NVIDIA's API": [[case.api_block] for case in cases],
            "always 256": [[256] for _ in cases],
        }
        for name, sizes in choices.items():
            mean, worst = regret(cases, sizes)
            print(f"Regret on {gpu}, {name}: {mean:.3f}, worst case {worst:.2f}")


if __name__ == "__main__":
    main()
