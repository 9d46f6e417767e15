"""Writes the built-in scenes: `python3 scenes/generator [NAME...]`."""

import argparse
from pathlib import Path

import lessons
from bad_export import bad_export
from showcase import showcase

SCENES = {
    "showcase": showcase,
    "three-paths": lessons.three_paths,
    "instancing": lessons.instancing,
    "landscape": lessons.landscape,
    "invalidation": lessons.invalidation,
    "bad-export": bad_export,
}

parser = argparse.ArgumentParser(prog="python3 scenes/generator", description="Writes the built-in scenes.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(SCENES)}; all by default")
names = parser.parse_args().names or SCENES
for name in names:
    if name not in SCENES:
        parser.error(f"there is no scene called {name}; choose from {', '.join(SCENES)}")
for name in names:
    path = Path(__file__).resolve().parent.parent / f"{name}.glb"
    print(f"{path.name}: {path.write_bytes(SCENES[name]().glb()):,} bytes")
