#!/usr/bin/env python3
"""Usage: build/bin/error-samples | scripts/plot-errors.py docs/errors.png"""

import csv
import math
import sys
from collections import defaultdict

import matplotlib.pyplot as plt

COLUMNS = 4
TICKS = [-1000, -30, 0, 30, 1000]


def position(binade: float) -> float:
    """Gives ordinary arguments most of the axis, and still shows the whole range."""
    return math.asinh(binade / 2)


def main() -> None:
    samples: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for name, x, error in csv.reader(sys.stdin, delimiter="\t"):
        if float(x) != 0:
            samples[name].append((position(math.log2(abs(float(x)))), float(error)))

    rows = math.ceil(len(samples) / COLUMNS)
    figure, grid = plt.subplots(
        rows, COLUMNS, figsize=(12, 2 * rows), sharex=True, sharey=True, layout="constrained"
    )
    for axes, (name, points) in zip(grid.flat, samples.items(), strict=False):
        places, errors = zip(*points, strict=True)
        axes.plot(places, errors, ",", alpha=0.5)
        axes.axhline(1, color="tab:red", linewidth=1)
        axes.set_title(f"{name}: at most {max(errors):.2f}", fontsize=10)
        axes.set_xticks([position(tick) for tick in TICKS], [f"$2^{{{tick}}}$" for tick in TICKS])
    figure.supxlabel("Magnitude of the first operand")
    figure.supylabel("Error in ULP")
    figure.savefig(sys.argv[1], dpi=80)


if __name__ == "__main__":
    main()
