#!/usr/bin/env python3
"""Time symrep beside hand-written baselines and other packages, on one core, and print Markdown tables."""

import argparse
import importlib
import os
import platform
import sys
from pathlib import Path

from benchmarks.harness import measure

TOPICS = sorted(
    path.stem for path in Path(__file__).with_name("benchmarks").glob("[a-z]*.py") if path.stem != "harness"
)
COLUMNS = ["Case", "symrep", "Baseline", "Its time", "Ratio", "Target"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(TOPICS)} (default: all)")
    parser.add_argument("--all", action="store_true", help="also the large cases, which take minutes")
    arguments = parser.parse_args()
    # Set before NumPy loads, and inherited by the commands that are timed.
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"))
    print(f"{platform.machine()}, Python {platform.python_version()}")
    missed = 0
    for topic in arguments.topics or TOPICS:
        module = importlib.import_module(f"benchmarks.{topic}")
        print(f"\n### {topic}\n\n| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}")
        for case in module.cases():
            if arguments.all or not case.slow:
                row, is_met = measure(case)
                missed += not is_met
                print(f"| {' | '.join(row)} |", flush=True)
    print(f"\n{missed} target(s) missed")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
