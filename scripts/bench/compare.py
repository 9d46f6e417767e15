#!/usr/bin/env python3
"""Time Drawscope beside Bevy on the same scenes, in one run. See docs/performance.md."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

MEASURES = ["frame_ms", "frame_p99_ms", "cpu_ms", "first_frame_ms", "peak_rss_mib"]
PEER_MODES = [[], ["--gpu-culling"], ["--occlusion"], ["--gpu-culling", "--occlusion"]]
TIME_LIMIT = 120  # seconds for one run
HUGE_BYTES = 64 << 20  # on larger files Bevy's --gpu-culling does not get to a frame in minutes
CONDITIONS = (
    "--json --cameras file --animation 0 --msaa 1 --background 2b2c2f --set shadows=on --set shadow-filter=hardware "
    "--set shadow-cascades=2 --set shadow-size=1024 --set shadow-distance=150"
).split()


def measure(command):
    """The command's figures, or None if it did not finish in time or did not draw."""
    command = [str(word) for word in command]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        print(f"not finished in {TIME_LIMIT} s: {' '.join(command)}", file=sys.stderr)
        return None
    if "Validation Error" in done.stderr:
        print(f"stopped drawing after a validation error: {' '.join(command)}", file=sys.stderr)
        return None
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stderr[-400:]}")
    return json.loads(done.stdout)


def compare(args, scene, views):
    """Our figures, and the best that any of Bevy's modes reaches on each."""
    common = [scene, "--views", views, "--size", args.size, "--frames", args.frames]

    def shot(who):
        return ["--shot", args.shots / f"{scene.stem}-{views}-{who}.png"] if args.shots else []

    huge = scene.stat().st_size > HUGE_BYTES
    modes = [[]] if args.quick else [mode for mode in PEER_MODES if not (huge and "--gpu-culling" in mode)]
    peers = [peer for mode in modes if (peer := measure([args.peer, *common, *mode, *([] if mode else shot("bevy"))]))]
    measure([args.drawscope, "bench", *common, *CONDITIONS])  # warms the driver's caches, as Bevy's modes do for each other
    ours = measure([args.drawscope, "bench", *common, *CONDITIONS, *shot("drawscope")])
    if not ours or not peers:
        sys.exit(f"no figures for {scene}")
    if ours["adapter"] != peers[0]["adapter"]:
        sys.exit(f"different adapters: {ours['adapter']} and {peers[0]['adapter']}")
    return ours, {key: min(peer[key] for peer in peers) for key in MEASURES}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawscope", type=os.path.abspath)
    parser.add_argument("peer", type=os.path.abspath)
    parser.add_argument("scenes", type=Path, nargs="+")
    parser.add_argument("--views", default="1,4", help="view counts, with commas")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--frames", type=int, default=100)
    parser.add_argument("--quick", action="store_true", help="only Bevy's default mode; not for published figures")
    parser.add_argument("--shots", type=Path, help="folder for both programs' last frames")
    args = parser.parse_args()
    if args.shots:
        args.shots.mkdir(parents=True, exist_ok=True)
    print("| scene | views | " + " | ".join(MEASURES) + " |\n|" + "---|" * (len(MEASURES) + 2))
    for scene in args.scenes:
        for views in args.views.split(","):
            ours, peer = compare(args, scene, views)
            cells = [f"{ours[key]:.5g} / {peer[key]:.5g} = **{peer[key] / ours[key]:.1f}x**" for key in MEASURES]
            print(f"| {scene.stem} | {views} | " + " | ".join(cells) + " |", flush=True)
    print(f"\nDrawscope / Bevy = how many times better. {ours['adapter']}, {args.size}, {args.frames} frames.")


if __name__ == "__main__":
    main()
