"""Trees, crops and flowers. A tree takes a level of detail, from 0 for the finest to 2."""

import math
from functools import cache
from random import Random

from maths import Y, add, around, cos, mix, sin, smoothstep, sub, times, unit
from mesh import Mesh, beam, card, join, lathe, loft, lump, polygon
from palette import AMBER, GRASS, MEADOW, MOSS, PINE, TIMBER, WHITE, Material, shade
from png import colour_image

TREE_LOD_SIZES = (0.24, 0.11)
_BOUGHS = [((0, 4.7, 0), 1.75), ((1.45, 3.6, 0.4), 1.4), ((-1.1, 3.7, 1.0), 1.3), ((-0.4, 3.5, -1.4), 1.35)]


@cache
def leaves():
    """A masked spray of pale leaves, which vertex colours tint."""
    random, side = Random(3), 96
    rows = [[(0.9, 0.9, 0.9, 0)] * side for _ in range(side)]
    for angle, reach in [(a, 0.31) for a in range(0, 360, 40)] + [(a, 0.13) for a in range(15, 360, 90)]:
        angle += random.uniform(-9, 9)
        grey, forward, sideways = random.uniform(0.86, 1), cos(angle), sin(angle)
        for row in range(side):
            for column in range(side):
                x, y = column / side - 0.5, row / side - 0.5
                along, across = (x * forward + y * sideways - reach) / 0.17, y * forward - x * sideways
                if abs(across) < 0.085 * (1 - along * along):
                    rows[row][column] = (*[grey * (1 if across > 0 else 0.93)] * 3, 1)
    return Material("Leaves", alpha_mode="MASK", texture=colour_image("Leaf spray", rows))


def broadleaf(colour, lod=0):
    """Solid boughs, under masked sprays of leaves at the two finer levels."""
    random = Random(7)

    def tint(point):
        return mix(shade(mix(colour, MOSS, 0.2), 0.8), shade(colour, 1.1), smoothstep(2.2, 6, point[1]))

    tree = lathe([(0.42, -0.5), (0.24, 0.6), (0.17, 3.6)], (6, 4, 3)[lod], TIMBER, caps=False)
    if lod == 2:
        return tree + lump(random, colour).scaled(2.6, 2.2, 2.6).moved(y=4.1).painted(tint)
    for centre, radius in _BOUGHS:
        tree += lump(random, colour).scaled(radius * (0.95, 1.05)[lod]).moved(*centre).painted(tint)
        if lod == 0:
            tree += beam((0, 1.5, 0), centre, 0.22, TIMBER, taper=0.5)
        count = (20, 6)[lod]
        for i in range(count):
            rise = 1 - 1.7 * (i + 0.5) / count
            spot = add(centre, times(around(137.5 * i, math.sqrt(1 - rise * rise), rise), radius * 0.92))
            spray = card(*[(1.45, 1.9)[lod]] * 2, colour, leaves())
            spray = spray.turned(137.5 * i + random.uniform(-50, 50), random.uniform(-70, 10), random.uniform(0, 90))
            spray = spray.moved(*spot).painted(tint).mottled(random, 0.07)
            tree += spray.lit_as(lambda point: add(unit(sub(point, (0, 3.6, 0))), times(Y, 0.6))).two_faced()
    return tree


def pine(lod=0):
    tiers, sides = ((5, 10), (3, 6), (2, 5))[lod]
    tree = lathe([(0.3, -0.6), (0.18, 2)], (5, 3, 3)[lod], TIMBER, caps=False)
    for tier in range(tiers):
        share = tier / tiers
        low, radius = 1.2 + 6 * share, 2.15 * (1 - 0.82 * share)
        notches = [0.2 * (i % 2) if lod == 0 else 0.08 for i in range(sides)]
        hem = [around(360 * i / sides + 25 * tier, radius * (1 - n), low + n) for i, n in enumerate(notches)]
        tip = (0, min(8.4, low + 1.5 + 6 / tiers), 0)
        rings = [[(0, low + 0.4, 0)] * sides, hem, [tip] * sides]
        light = mix(PINE, GRASS, 0.15 + 0.3 * share)
        tree += loft(rings, PINE).painted(lambda point: light if point in hem else shade(PINE, 0.85))
    return tree


def bush(colour):
    random = Random(2)
    lumps = ((0, 0, 0.75), (0.7, 0.2, 0.5), (-0.55, 0.35, 0.52))
    return join(lump(random, colour).scaled(size).moved(x, size * 0.5, z) for x, z, size in lumps).mottled(random)


def tuft(root=GRASS, tip=MEADOW, height=0.42, blades=4):
    """Lit as the ground is, so that it melts into it."""
    random, clump = Random(5), Mesh()
    for blade in range(blades):
        top = (random.uniform(-0.1, 0.1), height * random.uniform(0.7, 1.1), random.uniform(0.15, 0.3))
        clump += polygon([(-0.07, -0.05, 0.05), (0.07, -0.05, 0.05), top], root).turned(360 * blade / blades)
    return clump.painted(lambda point: tip if point[1] > 0 else root).lit_as(lambda _: Y).two_faced()


def flowers(colour=WHITE):
    head = lathe([(0.085, 0), (0, 0.04)], 5, colour, caps=False).painted(lambda p: AMBER if p[1] else colour)
    heads = join(head.turned(x=15).moved(*around(120 * i, 0.2, 0.26 + 0.05 * i)) for i in range(3))
    return tuft(height=0.34, blades=3) + heads
