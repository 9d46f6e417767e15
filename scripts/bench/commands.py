#!/usr/bin/env python3
"""Time whole commands, from start to exit: commands.py DRAWSCOPE SCENE... See docs/performance.md."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 3


def seconds(command):
    """The median of a few runs."""
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run([*map(str, command), "--views", "4", "--cameras", "file"], stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return sorted(times)[RUNS // 2]


if __name__ == "__main__":
    program, *scenes = map(Path, sys.argv[1:])
    print("| scene | `report` | `report --json` | `diff` | `render` |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for scene in scenes:
            commands = [["report"], ["report", "--json"], ["diff", scene], ["render", "-o", Path(folder, "out.png")]]
            cells = [f"{seconds([program.resolve(), *command, scene]):.2f}" for command in commands]
            print(f"| {scene.stem} | {' | '.join(cells)} |", flush=True)
