#!/usr/bin/env python3
"""Write scenes that each stress one feature: make_stress.py OUT_DIR. See docs/performance.md."""

import random
import sys
from pathlib import Path

from make_scenes import Glb, city, geometry, lathe, material, mesh, plots, stage, texture, tower


def glass(glb, rng):
    """10,000 translucent objects."""
    city(glb, rng, 10_000)
    for look in glb.doc["materials"][:-1]:
        look["alphaMode"] = "BLEND"
        look["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.5


def grass(glb, rng):
    """A million instances."""
    blade = mesh(glb, geometry(glb, lathe([(0.03, 0.0), (0.005, 0.5)], 3)), material(glb, rng))
    places = glb.accessor([(rng.uniform(-100, 100), 0, rng.uniform(-100, 100)) for _ in range(1_000_000)])
    glb.node(name="Grass", mesh=blade, extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}})
    stage(glb, rng, 100, 8)
    glb.doc["extensionsUsed"].append("EXT_mesh_gpu_instancing")


def lamps(glb, rng):
    """1,000 point lights."""
    city(glb, rng, 1_000)
    lights = glb.doc["extensions"]["KHR_lights_punctual"]["lights"]
    for x, _, z in plots(1_000):
        lights.append({"type": "point", "intensity": 30, "range": 12, "color": [rng.random() for _ in range(3)]})
        glb.node(translation=[x + 5, 3, z + 5], extensions={"KHR_lights_punctual": {"light": len(lights) - 1}})


def textures(glb, rng):
    """Eight images of 4096 pixels a side."""
    looks = [material(glb, rng, [texture(glb, rng, 4096)]) for _ in range(8)]
    for place in plots(100):
        glb.node(mesh=mesh(glb, geometry(glb, tower(rng)), rng.choice(looks)), translation=place)
    stage(glb, rng, 50, 45)


if __name__ == "__main__":
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    for make in (glass, grass, lamps, textures):
        scene = Glb()
        make(scene, random.Random(make.__name__))
        scene.write(out / f"{make.__name__}.glb")
        print(out / f"{make.__name__}.glb")
