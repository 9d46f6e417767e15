"""The showcase's land: its shape, its colours, its river and the mountains round it. North is -Z, and water is at 0."""

import math
from itertools import pairwise
from random import Random
from typing import NamedTuple

from maths import around, cos, length, mean, mix, noise, rounded, sin, smoothstep, spaced
from mesh import Face, Mesh, polygon
from palette import (
    CREAM,
    DEEPS,
    GRASS,
    HAZE,
    LAVENDER,
    MEADOW,
    MOSS,
    PINE,
    ROCK,
    SAND,
    SHALLOWS,
    SNOW,
    SOIL,
    STONE,
    STRAW,
    WATER,
    shade,
)
from terrain import Terrain

SQUARE, MILL, POND, CAMP, BRIDGE = (-13, 0), (36, -22), (13, 33), (33, 33), (10, 2)
# No trees grow in the pasture, or where they would shade the camp.
GLADES = [(-11, 38), (45, 53)]
FLOOR = 1.0


class Field(NamedTuple):
    """A rectangle whose rows run along its own Z."""

    x: float
    z: float
    width: float
    depth: float
    turn: float
    crop: tuple
    earth: tuple

    def point(self, across, along):
        c, s = cos(self.turn), sin(self.turn)
        return (self.x + across * c + along * s, self.z - across * s + along * c)

    def across_and_inset(self, x, z):
        """How far a point is to the side of the middle row, and how far inside the edge."""
        c, s, x, z = cos(self.turn), sin(self.turn), x - self.x, z - self.z
        across, along = x * c - z * s, x * s + z * c
        return across, min(self.width / 2 - abs(across), self.depth / 2 - abs(along))

    def brush(self, x, z):
        across, inset = self.across_and_inset(x, z)
        return mix(self.earth, self.crop, smoothstep(-0.8, 0.4, cos(360 * across / ROW_METRES))), smoothstep(
            0, 0.3, inset
        )

    def rows(self, gap):
        """Spots along its rows, `gap` apart."""
        rows, spots = int((self.width / 2 - 0.4) / ROW_METRES), int((self.depth / 2 - 0.4) / gap)
        return [
            self.point(row * ROW_METRES, i * gap) for row in range(-rows, rows + 1) for i in range(-spots, spots + 1)
        ]


ROW_METRES = 1.2
WHEAT = [Field(41, -5, 15, 13, 20, STRAW, shade(STRAW, 0.85)), Field(24, -12, 9, 13, -12, STRAW, shade(STRAW, 0.85))]
LAVENDER_FIELD = Field(30, 12.5, 12, 11, 80, shade(LAVENDER, 0.85), mix(SOIL, SAND, 0.5))
KITCHEN_GARDEN = Field(-7.5, 27.5, 6, 7, 15, SOIL, shade(SOIL, 1.15))
CABBAGE_FIELD = Field(44, 12, 10, 11, -8, SOIL, shade(SOIL, 1.15))
FIELDS = [*WHEAT, LAVENDER_FIELD, KITCHEN_GARDEN, CABBAGE_FIELD]
LANES = [
    rounded(corners)
    for corners in (
        [(-70, -14), (-50, -2), (-32, 3), SQUARE, (0, 2), BRIDGE, (22, 2), (31, -1), (30, -12), (34, -19)],
        [(-16, -48), (-9, -30), (-14, -16), SQUARE, (-11, 12), (-10, 20), (-2, 21), (0, 31)],
        [(19, 2), (21, 10), (21, 19), (29, 23), CAMP],
    )
]


def river_x(z):
    return 5 + 5 * cos((z - 2) * 5.5) + 0.1 * (z - 2) + 7 * smoothstep(8, 34, z)


def from_water(x, z):
    """Roughly how far the bank is; negative in the water."""
    river = abs(x - river_x(z)) - 3.3 + 9 * smoothstep(58, 80, abs(z))
    pond = math.hypot(x - POND[0], (z - POND[1]) * 1.1) - 11
    blend = max(0, 1 - abs(river - pond) / 5)
    return min(river, pond) - 1.25 * blend * blend + 0.7 * noise(x, z, 6, 1)


def _height(x, z):
    out = math.hypot(x - 4, z * 0.9) + 8 * noise(x, z, 30, 2)
    hills = smoothstep(40, 100, out) * (14 + 7 * noise(x, z, 24, 3) + 2 * noise(x, z, 9, 4))
    knoll = 6.5 * smoothstep(25, 3, math.dist((x, z), MILL))
    swell = 0.5 * (1 + noise(x, z, 13, 5)) * smoothstep(22, 36, math.dist((x, z), (-6, 6)))
    bank = from_water(x, z)
    land = FLOOR + (hills + knoll + swell) * smoothstep(0, 8 + hills, bank)
    return land - 2.3 * smoothstep(2.2, -2.6, bank)


def land():
    terrain = Terrain(192, 8, 16, _height)

    def colour(x, z):
        height = terrain.height(x, z)
        green = mix(GRASS, MEADOW, smoothstep(-0.3, 0.6, noise(x, z, 14, 6) + 0.35 * noise(x, z, 3.5, 7)))
        green = mix(green, MOSS, smoothstep(4, 16, height + 4 * noise(x, z, 11, 8)))
        stony = mix(green, ROCK, smoothstep(0.8, 1.05, terrain.slope(x, z) + 0.15 * noise(x, z, 3, 9)))
        return mix(stony, SAND, smoothstep(0.6, 0.35, height))

    def lane(x, z, distance):
        edge = distance + 0.25 * noise(x, z, 1.1, 10)
        return shade(SAND, 1 - 0.06 * smoothstep(0.5, 1.2, edge)), smoothstep(1.45, 1.15, edge)

    terrain.wash(1024, colour, coarseness=4)
    for field in FIELDS:
        terrain.paint(field[:2], math.hypot(field.width, field.depth) / 2, field.brush)
    for line in LANES:
        terrain.stroke(line, 1.8, lane)
    terrain.blot(SQUARE, 8.2, SAND, softness=0.06)
    terrain.blot(SQUARE, 5.6, shade(mix(STONE, SAND, 0.4), 0.85), softness=0.06)
    terrain.blot(CAMP, 3.6, mix(SAND, SOIL, 0.15), softness=0.12)
    terrain.blot(MILL, 5, SAND, softness=0.15)
    return terrain


def lane_spots():
    return [spot for line in LANES for spot in spaced(line, round(length(line)))]


def water(terrain):
    """Paler where it is shallow, with ripples in its normals."""
    step, faces = 1.25, []

    def colour(point):
        depth = -terrain.height(point[0], point[2])
        return mix(mix(CREAM, SHALLOWS, smoothstep(-0.45, 0.2, depth)), DEEPS, smoothstep(0.2, 1.5, depth))

    for row in range(-64, 64):
        for column in range(-16, 28):
            points = tuple(((column + u) * step, 0, (row + v) * step) for u, v in ((0, 0), (0, 1), (1, 1), (1, 0)))
            if min(terrain.height(x, z) for x, _, z in points) < 0.1:
                faces.append(Face(points, (), WATER))
    return Mesh(faces).painted(colour).lit_as(lambda p: (noise(p[0], p[2], 1.6, 11), 22, noise(p[0], p[2], 1.6, 12)))


def mountains():
    """A faceted ring of peaks that hides the landscape's edge. Distance is painted on as a blue haze."""
    random, spokes, faces = Random(12), 84, Mesh()
    heights = (66, 47, 58, 42, 54, 62, 44, 52, 40, 48, 43, 57, 46, 68, 50, 56)
    peaks = [around(22.5 * i + random.uniform(-6, 6), random.uniform(148, 172), y) for i, y in enumerate(heights)]
    radii = (86, 95, 104, 114, 124, 134, 144, 154, 164, 176, 192, 212)

    def point(ring, spoke):
        turn = 360 * (spoke + ring / 2 + random.uniform(-0.3, 0.3)) / spokes
        x, _, z = around(turn, radii[ring] + random.uniform(-2.5, 2.5))
        cone = max(top * (1.12 - math.hypot(x - a, z - b) / 62) for a, top, b in peaks)
        y = max(cone - 7 * abs(noise(x, z, 17, 13)), 17 + 5 * noise(x, z, 26, 14)) + random.uniform(-1.5, 1.5)
        return (x, y if 0 < ring < len(radii) - 1 else -2, z)

    rings = [[point(ring, spoke) for spoke in range(spokes)] for ring in range(len(radii))]
    for inner, outer in pairwise(rings):
        for i in range(spokes):
            for corners in ((inner[i - 1], outer[i - 1], inner[i]), (inner[i], outer[i - 1], outer[i])):
                x, y, z = mean(corners)
                y += random.uniform(-3, 3)
                bare = mix(ROCK if y > 25 else mix(PINE, MOSS, 0.5), HAZE, 0.55 * smoothstep(85, 160, math.hypot(x, z)))
                faces += polygon(corners, SNOW if y > 42 else bare)
    return faces.mottled(random, 0.03)
