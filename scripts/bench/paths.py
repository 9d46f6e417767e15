#!/usr/bin/env python3
"""Time the CPU's `lists` and `submit` stages for each way of drawing. See docs/performance.md."""

import argparse
import os

from compare import CONDITIONS, measure

WAYS = [[], ["cache=off"], ["pipeline=draw-lists"], ["pipeline=draw-lists", "force-dynamic=on"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawscope", type=os.path.abspath)
    parser.add_argument("scene")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a switch for every run")
    args = parser.parse_args()
    print("| switches | 1 view | 4 views |\n|---|---|---|")
    for way in WAYS:
        switches = [word for switch in args.set + way for word in ("--set", switch)]
        runs = [measure([args.drawscope, "bench", args.scene, "--views", views, *CONDITIONS, *switches]) for views in (1, 4)]
        cells = ["{lists:.2f} + {submit:.2f}".format(**run["stages_ms"]) if run else "not finished" for run in runs]
        print(f"| {' '.join(way) or 'default'} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
