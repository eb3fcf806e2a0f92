#!/usr/bin/env python3
"""Usage: build/bin/bench-math --tsv speed.tsv; scripts/plot-speed.py speed.tsv docs/speed.png"""

import csv
import sys

import matplotlib.pyplot as plt

MARKERS = {"small": "v", "moderate": "s", "near 1": "o", "large": "^"}


def main() -> None:
    with open(sys.argv[1]) as file:
        speeds = {
            (row["workload"], row["range"], row["side"]): float(row["giga_calls_per_second"])
            for row in csv.DictReader(file, delimiter="\t")
            if row["kernel"] == "loop"
        }
    names = [name for name, span, side in speeds if (span, side) == ("small", "CUDA")]

    def ratios(span: str) -> list[float]:
        return [speeds[name, span, "Ours"] / speeds[name, span, "CUDA"] for name in names]

    figure, axes = plt.subplots(figsize=(11, 4))
    axes.bar(names, ratios("headline"), color="lightsteelblue", label="headline")
    for span, marker in MARKERS.items():
        axes.plot(names, ratios(span), marker, fillstyle="none", label=span)
    axes.axhline(1, color="black", linewidth=1)
    axes.set_ylabel("Speed relative to CUDA")
    axes.legend(title="Range", ncols=5, loc="upper left")
    figure.tight_layout()
    figure.savefig(sys.argv[2], dpi=90)


if __name__ == "__main__":
    main()
