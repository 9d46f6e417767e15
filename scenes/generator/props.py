"""Small things that furnish the scenes. Each stands on the origin."""

from random import Random

from buildings import roof
from maths import around, mix
from mesh import beam, box, join, lathe, loft, lump, polygon, prism
from palette import (
    AMBER,
    CREAM,
    DEEPS,
    IRON,
    LAMPLIGHT,
    LEAF,
    RED,
    ROCK,
    STONE,
    STRAW,
    TERRACOTTA,
    TIMBER,
    WHITE,
    WOOD,
    shade,
)

FENCE_LENGTH = 2.2


def barrel(staves=WOOD, hoops=IRON, sides=10):
    body = lathe([(0.34, 0), (0.43, 0.3), (0.43, 0.65), (0.34, 0.95)], sides, staves)
    hoop = lathe([(0.445, 0), (0.445, 0.07)], sides, hoops, caps=False)
    return body + hoop.moved(y=0.25) + hoop.moved(y=0.63)


def crate(colour=WOOD):
    dark = shade(colour, 0.75)
    side = box(0.12, 0.8, 0.12, dark).moved(0.35, 0, 0.35) + beam((-0.3, 0.1, 0.34), (0.3, 0.7, 0.34), 0.09, dark)
    side += join(box(0.58, 0.1, 0.1, dark).moved(0, y, 0.35) for y in (0, 0.7))
    return box(0.72, 0.77, 0.72, colour) + side.ring(4)


def fence():
    """One post and its rails, which run along +Z."""
    rails = join(beam((0, y, 0), (0, y, FENCE_LENGTH), 0.08, WOOD) for y in (0.4, 0.8))
    return rails + box(0.16, 1.45, 0.16, shade(WOOD, 0.8), 0.8).moved(y=-0.4)


def lamp_post():
    post = lathe([(0.16, -0.3), (0.13, 0.4), (0.06, 0.55), (0.05, 2.5), (0.17, 2.56)], 4, IRON)
    lamp = lathe([(0.15, 2.56), (0.22, 2.95)], 4, WHITE, caps=False).made_of(LAMPLIGHT)
    return post + lamp + lathe([(0.32, 2.95), (0, 3.2)], 4, IRON)


def well():
    wall = lathe([(1.1, -0.3), (1.05, 0.7), (1.15, 0.7), (1.15, 0.88), (0.8, 0.88), (0.8, 0.5)], 10, STONE, caps=False)
    water = polygon([around(36 * i, 0.9, 0.55) for i in range(10)], DEEPS)
    frame = box(0.14, 1.6, 0.14, TIMBER).moved(0, 0.85, 0.95).ring(2) + beam((0, 1.7, -1), (0, 1.7, 1), 0.13, WOOD)
    return wall.mottled(Random(1), 0.08) + water + frame + roof(1.3, 1.7, 0.55, TERRACOTTA).moved(y=2.2)


def stall(colour):
    random = Random(3)
    posts = join(box(0.1, 2.2, 0.1, TIMBER).moved(x, 0, z) for x in (-1.3, 1.3) for z in (-0.7, 0.7))
    canvas = [(-1.1, 1.85), (-1.1, 2.05), (0, 2.65), (1.1, 2.05), (1.1, 1.85)]
    stripes = ([[(0.42 * (i + end) - 1.47, y, z) for z, y in canvas] for end in (0, 1)] for i in range(7))
    awning = join(loft(rings, (colour, CREAM)[i % 2], caps=False)[1:] for i, rings in enumerate(stripes)).two_faced()
    wares = enumerate((RED, LEAF, AMBER))
    heaps = join(lump(random, ware).scaled(0.36, 0.22, 0.4).moved(0.8 * i - 0.8, 0.92, 0.1) for i, ware in wares)
    return posts + awning + box(2.5, 0.85, 1.2, WOOD) + heaps.mottled(random, 0.15)


def haystack():
    return lathe([(1.15, -0.3), (1.25, 0.7), (0.85, 1.6), (0, 2.2)], 8, STRAW).mottled(Random(2), 0.07)


def boulder(seed=1):
    random = Random(seed)
    return lump(random, mix(ROCK, STONE, 0.5), 0.25).scaled(1, 0.7, 0.85).moved(y=0.15).mottled(random)


def sheep():
    random = Random(9)
    legs = join(box(0.1, 0.5, 0.1, IRON).moved(x, -0.1, z) for x in (-0.18, 0.18) for z in (-0.32, 0.32))
    head = beam((0, 0.78, 0.5), (0, 0.58, 0.85), 0.26, IRON, 0.6) + box(0.5, 0.07, 0.1, IRON).moved(0, 0.78, 0.58)
    return legs + head + lump(random, mix(CREAM, WHITE, 0.5), 0.08).scaled(0.46, 0.42, 0.68).moved(y=0.66)


def boat():
    def rim(width, y, reach):
        plan = ((0, 1), (0.8, 0.45), (1, -0.2), (0.7, -0.9), (-0.7, -0.9), (-1, -0.2), (-0.8, 0.45))
        return [(x * width, y, z * reach) for x, z in plan]

    hull = loft([rim(0.45, -0.1, 1.4), rim(0.75, 0.4, 1.9)], RED, caps=False)
    hull += loft([rim(0.75, 0.4, 1.9), rim(0.65, 0.4, 1.76)], CREAM, caps=False)
    hull += loft([rim(0.65, 0.4, 1.76), rim(0.45, 0.1, 1.4), rim(0, 0.1, 0)], WOOD, caps=False)
    return hull + join(box(1.1, 0.05, 0.3, TIMBER).moved(0, 0.28, z) for z in (-0.7, 0.4))


def jetty():
    """Runs along +Z."""
    random = Random(5)
    planks = join(box(1.6, 0.08, 0.44, shade(WOOD, random.uniform(0.9, 1.1))).moved(z=i / 2) for i in range(13))
    return planks + join(box(0.18, 2.4, 0.18, TIMBER).moved(x, -2, z) for x in (-0.8, 0.8) for z in (0.5, 3.2, 5.9))


def tent(colour):
    canvas = prism([(-1.5, -0.2), (1.5, -0.2), (0, 2)], 3, colour)
    flap = polygon([(-0.6, -0.2, 1.51), (0.6, -0.2, 1.51), (0, 1.6, 1.51)], shade(TIMBER, 0.6))
    return canvas + flap + beam((0, 2, -1.75), (0, 2, 1.75), 0.1, TIMBER)


def log():
    return lathe([(0.26, -1), (0.24, 1)], 7, mix(WOOD, TIMBER, 0.4)).turned(z=90).moved(y=0.2).mottled(Random(1), 0.1)


def fire_pit():
    stones = join(boulder(i).scaled(0.26).moved(*around(40 * i, 0.8)) for i in range(9))
    sticks = beam((0, 0, 0.55), (0, 0.6, 0.05), 0.12, TIMBER).ring(5)
    return stones + sticks + lathe([(0.55, 0), (0, 0.3)], 6, WHITE).made_of(LAMPLIGHT)


def signpost():
    """Points along +X."""
    arrow = prism([(-0.3, -0.18), (0.9, -0.18), (1.2, 0), (0.9, 0.18), (-0.3, 0.18)], 0.06, RED)
    return box(0.14, 2.2, 0.14, WOOD) + arrow.moved(0, 1.8, 0.1)
