"""Particle emitters. Each node's mesh gives the material, and stands in for the particles in other viewers."""

import math
from functools import cache

from maths import noise, rotation, smoothstep
from mesh import card, lathe
from palette import FLAME, WHITE, Material, rgb
from png import colour_image


@cache
def _puff():
    def pixel(x, y):
        distance = math.hypot(x - 23.5, y - 23.5) / 24 + 0.12 * noise(x, y, 9)
        return (1, 1, 1, smoothstep(0.88, 0.4, distance))

    return colour_image("Puff", [[pixel(x, y) for x in range(48)] for y in range(48)])


class Effects:
    def __init__(self, document):
        self._document = document
        self._meshes = {}
        self._seed = 0

    def smoke(self, name, at, parent=None, size=1):
        material = Material("Smoke", rgb("f0ece6"), 0.6, "BLEND", texture=_puff(), unlit=True)
        look = {"count": 28, "lifetime": 6, "speed": 1.3 * size, "spread": 9, "size": 0.7 * size, "end_size": 3 * size}
        self._emit(name, card(0.5, 0.5, WHITE, material), "sprites", at, parent, look, rotation(z=-14))

    def flames(self, name, at, parent=None):
        material = Material("Flame", FLAME, 1, "BLEND", texture=_puff(), unlit=True)
        look = {"count": 30, "lifetime": 0.9, "speed": 1.5, "spread": 8, "radius": 0.25, "size": 0.85, "end_size": 0.2}
        self._emit(name, card(0.5, 0.5, WHITE, material), "sprites", at, parent, look)

    def sparks(self, name, at, parent=None):
        material = Material("Spark", rgb("ffd060"), unlit=True)
        spark = lathe([(0, -0.07), (0.04, 0), (0, 0.07)], 3, WHITE).made_of(material)
        look = {"count": 50, "lifetime": 1.5, "speed": 3.4, "spread": 24, "gravity": 2, "radius": 0.2, "end_size": 0.2}
        self._emit(name, spark, "meshes", at, parent, look)

    def _emit(self, name, faces, kind, at, parent, look, turn=None):
        if faces not in self._meshes:
            self._meshes[faces] = self._document.mesh(faces[0].material.name, faces)
        self._seed += 1
        settings = {f"emitter_{key}": value for key, value in (look | {"seed": self._seed}).items()}
        mesh = self._meshes[faces]
        self._document.node(name, mesh, at, turn, parent=parent, emitter=kind, cast_shadow=False, **settings)
