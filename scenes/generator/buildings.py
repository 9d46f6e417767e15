"""The village's buildings. Each stands on the origin with its front to +Z, and has footings for uneven ground."""

from itertools import pairwise
from random import Random
from typing import NamedTuple

from maths import mix
from mesh import Mesh, beam, box, card, join, lathe, loft, lump, polygon, prism
from palette import (
    CREAM,
    GLASS,
    IRON,
    LAMPLIGHT,
    LEAF,
    OCHRE,
    RED,
    ROSE,
    SLATE,
    SOIL,
    STONE,
    STRAW,
    TEAL,
    TERRACOTTA,
    TIMBER,
    WHITE,
    WOOD,
    shade,
)

HOUSE_LOD_SIZE = 0.15
_STOREY = 2.5


def roof(width, depth, rise, colour, tiled=True):
    """Two slopes over walls of the given plan, with the ridge along Z and the eaves at height 0."""
    random, reach, span = Random(1), width / 2 + 0.45, depth + 0.8
    eave, ridge = (reach, -0.45 * rise / (width / 2)), (0, rise)
    slope = prism([eave, (reach, eave[1] + 0.16), (0, rise + 0.16), ridge], span, TIMBER if tiled else colour)
    if tiled:
        rows, columns = round(reach / 0.55), round(span / 0.8)
        for row in range(rows):
            (x0, y0), (x1, y1) = (mix(eave, ridge, step / rows) for step in (row, row + 1))
            joints = sorted({0, columns, *(i + row % 2 / 2 for i in range(columns))})
            profile = [(x0 + 0.04, y0 + 0.14), (x0 + 0.04, y0 + 0.27), (x1, y1 + 0.17)]
            for ends in pairwise(joints):
                rings = [[(x, y, (span + 0.1) * (end / columns - 0.5)) for x, y in profile] for end in ends]
                slope += loft(rings, shade(colour, random.uniform(0.92, 1.08)), caps=False)[1:]
    cap = beam((0, rise + 0.2, -span / 2 - 0.1), (0, rise + 0.2, span / 2 + 0.1), 0.24, shade(colour, 0.8))
    return slope.ring(2) + cap


def _window(shutters, fine):
    pane = card(0.62, 0.78, WHITE, LAMPLIGHT).moved(z=0.04)
    if not fine:
        return pane
    frame = card(0.8, 0.96, TIMBER).moved(z=0.02) + box(1, 0.09, 0.26, WOOD).moved(y=-0.55)
    bars = (card(0.05, 0.8, TIMBER) + card(0.64, 0.05, TIMBER)).moved(z=0.06)
    return pane + frame + bars + join(box(0.3, 0.9, 0.12, shutters).moved(x, -0.45) for x in (-0.56, 0.56))


def _door(colour):
    arch = [(-0.5, 0), (0.5, 0), (0.5, 1.6), (0.3, 1.9), (-0.3, 1.9), (-0.5, 1.6)]
    surround = prism(arch, 0.12, STONE).scaled(1.3, 1.1, 1)
    return surround + prism(arch, 0.2, colour) + box(1.6, 0.8, 1.2, STONE).moved(y=-0.8)


class House(NamedTuple):
    name: str
    width: float
    depth: float
    storeys: int
    wall: tuple
    tiles: tuple
    trim: tuple

    def chimney_top(self):
        return (self.width / 4, 0.3 + self.storeys * _STOREY + self.width * 0.52 + 0.5, -self.depth / 4)

    def mesh(self, fine=True):
        half, eaves, rise = self.width / 2, self.storeys * _STOREY, self.width * 0.52
        gable = [(-half, 0), (half, 0), (half, eaves), (0, eaves + rise), (-half, eaves)]
        house = prism(gable, self.depth, self.wall) + roof(self.width, self.depth, rise, self.tiles, fine).moved(
            y=eaves
        )
        window = _window(self.trim, fine)
        for turn, span, out in [(t, self.width, self.depth / 2) for t in (0, 180)] + [
            (t, self.depth, half) for t in (90, 270)
        ]:
            wall = Mesh()
            for storey in range(self.storeys):
                for side in (-1, 1):
                    is_door = (turn, storey, side) == (0, 0, -1)
                    opening = _door(self.trim) if is_door else window.moved(y=storey * _STOREY + 1.35)
                    wall += opening.moved(side * span * 0.235)
                if fine:
                    wall += box(span, 0.18, 0.14, TIMBER).moved(y=(storey + 1) * _STOREY - 0.18)
            if fine:
                wall += box(0.24, eaves, 0.24, TIMBER).moved(span / 2 - 0.04, 0, -0.04)
            if turn % 180 == 0:
                wall += window.scaled(0.75).moved(y=eaves + rise * 0.33)
            house += wall.moved(z=out).turned(turn)
        x, top, z = self.chimney_top()
        chimney = box(0.8, rise, 0.8, STONE, 0.85).moved(y=-rise - 0.2) + box(0.9, 0.2, 0.9, IRON).moved(y=-0.2)
        footing = box(self.width + 0.2, 1.8, self.depth + 0.2, STONE).moved(y=-1.4)
        return house.moved(y=0.3) + footing + chimney.moved(x, top, z)


COTTAGE = House("Cottage", 4.8, 5.8, 1, CREAM, TERRACOTTA, TEAL)
TOWNHOUSE = House("Townhouse", 5, 6, 2, OCHRE, mix(TERRACOTTA, TIMBER, 0.25), CREAM)
FARMHOUSE = House("Farmhouse", 5.6, 7.4, 1, mix(ROSE, CREAM, 0.4), SLATE, RED)

WINDMILL_HUB = (0, 9.3, 2.9)


def windmill():
    random = Random(4)
    tower = lathe([(3.3, -2), (3.1, 1.2), (2.95, 2.4)], 8, STONE).mottled(random)
    tower += lathe([(2.85, 2.4), (1.95, 8.4)], 8, CREAM) + lathe([(3.2, 2.3), (3.5, 2.5), (3.5, 2.62)], 8, WOOD)
    tower += lathe([(2.1, 8.1), (2.45, 8.4), (2.1, 9.7), (1.2, 10.8), (0, 11.5)], 8, TERRACOTTA).mottled(random)
    windows = join(
        _window(TEAL, True).turned(x=-8).moved(0, y, z).turned(t) for y, z, t in ((4.2, 2.4, 0), (6.4, 2.1, 90))
    )
    shaft = beam((0, WINDMILL_HUB[1], 1), WINDMILL_HUB, 0.4, TIMBER)
    return tower + windows.ring(2) + shaft + _door(TEAL).moved(0, 0.1, 2.92)


def sails():
    """About the origin, to turn about Z."""
    sail = beam((0, 0, 0), (0, 6.6, 0), 0.22, TIMBER, 0.6) + beam((1.5, 1.4, 0), (1.5, 6.5, 0), 0.08, TIMBER)
    sail += join(beam((-0.3, 1.5 + rung, 0.04), (1.55, 1.5 + rung, 0.04), 0.08, WOOD) for rung in range(6))
    sail += card(1.35, 4.9, CREAM).two_faced().moved(0.8, 4, -0.03)
    return join(sail.turned(z=35 + 90 * i) for i in range(4)) + lathe(
        [(0.5, -0.2), (0.4, 0.3), (0, 0.5)], 6, RED
    ).turned(x=90)


def greenhouse():
    """The frame with its plants, and the glass."""
    random, white = Random(6), mix(CREAM, WHITE, 0.6)
    outline = [(2.4, 0.5), (2.4, 2.3), (0, 3.9), (-2.4, 2.3), (-2.4, 0.5)]
    ribs = [[(x, y, z) for x, y in outline] for z in (-3.9, -2.6, -1.3, 0, 1.3, 2.6, 3.9)]
    bars = [pair for rib in ribs for pair in pairwise(rib)] + list(zip(ribs[0], ribs[-1]))
    for z in (-3.9, 3.9):
        bars += [
            (
                (x, 0.5, z),
                (x, 3.35, z),
            )
            for x in (-0.8, 0.8)
        ] + [((-2.4, 2.3, z), (2.4, 2.3, z))]
    frame = join(beam(*bar, 0.1, white) for bar in bars) + box(5.1, 1.5, 8.1, mix(TERRACOTTA, STONE, 0.4)).moved(y=-1)
    frame += box(4.5, 0.05, 7.5, SOIL).moved(y=0.5)
    for x in (-1.4, 1.4):
        for z in range(-3, 4):
            height = random.uniform(0.6, 0.95)
            frame += lump(random, LEAF).scaled(0.5, height, 0.5).moved(x, 0.4 + height, z).mottled(random, 0.1)
            frame += lump(random, random.choice((RED, STRAW))).scaled(0.15).moved(x * 1.32, 0.6 + height, z + 0.15)
    glass = loft([ribs[0], ribs[-1]], WHITE, caps=False)[1:]
    return frame, (polygon(ribs[0][::-1], WHITE) + polygon(ribs[-1], WHITE) + glass).made_of(GLASS)


FORGE_HEARTH, FORGE_FLUE = (-0.9, 1, 0.9), (-0.9, 5.6, -0.2)


def forge():
    shed = roof(4.6, 4, 1.7, SLATE).moved(y=2.8) + box(5, 1.1, 4.6, shade(STONE, 0.9)).moved(y=-1)
    shed += box(4.5, 2.8, 0.3, STONE).moved(z=-1.9) + box(0.26, 2.8, 0.26, TIMBER).moved(2.15, 0, 1.85).ring(2)
    shed += box(0.26, 2.8, 0.26, TIMBER).moved(-2.15, 0, 1.85).ring(2) + box(4.6, 0.2, 0.2, TIMBER).moved(0, 2.7, 1.85)
    hearth = box(1.6, 0.9, 2.2, STONE).moved(-0.9, 0, 0.4) + box(1.4, 4.7, 1.1, STONE, 0.55).moved(-0.9, 0.9, -0.2)
    coals = box(1.1, 0.14, 0.8, WHITE, 0.7).made_of(LAMPLIGHT).moved(-0.9, 0.9, 0.9)
    anvil = lathe([(0.34, 0), (0.3, 0.55)], 7, WOOD) + box(0.2, 0.2, 0.2, IRON).moved(y=0.55)
    anvil += prism([(-0.3, 0.72), (0.2, 0.72), (0.5, 0.9), (-0.3, 0.9)], 0.22, IRON)
    return shed + hearth + coals + anvil.moved(1, 0, 1.4)


BRIDGE_REACH = 7.5


def bridge_deck(x):
    """The deck's height above its ends, at `x` from the middle."""
    return 1.3 * (1 - (x / BRIDGE_REACH) ** 2)


def bridge():
    """One stone arch along X."""
    random, whole = Random(8), Mesh()

    def underside(x):
        return -2.4 + 3.2 * max(0, 1 - (x / 4.6) ** 2) ** 0.5

    for a, b in pairwise(BRIDGE_REACH * (i / 8 - 1) for i in range(17)):

        def band(low, high, depth, colour):
            return prism([(a, low(a)), (b, low(b)), (b, high(b)), (a, high(a))], depth, colour)

        def above(height):
            return lambda x: bridge_deck(x) + height

        side = band(underside, above(0.5), 0.36, shade(STONE, random.uniform(0.9, 1.05)))
        side += band(above(0.5), above(0.66), 0.52, shade(mix(STONE, CREAM, 0.5), random.uniform(0.94, 1.04)))
        whole += band(underside, bridge_deck, 3, shade(mix(STONE, OCHRE, 0.3), random.uniform(0.95, 1.05)))
        whole += side.moved(z=1.68) + side.moved(z=-1.68)
    post = box(0.7, 2, 0.7, STONE).moved(y=-1) + box(0.85, 0.25, 0.85, mix(STONE, CREAM, 0.5), 0.5).moved(y=1)
    return whole + join(post.moved(BRIDGE_REACH, 0, z) for z in (-1.68, 1.68)).ring(2)
