"""The floor, labelled plinths and sun that the lessons share."""

from gltf import Document
from lettering import text
from maths import mix
from mesh import lathe, loft, polygon
from palette import CREAM, GRASS, HAZE, IRON, MEADOW, SUNLIGHT, WHITE

_PLINTH_HEIGHT = 1.5
_LAWN = mix(GRASS, MEADOW, 0.4)


def lit_document(name):
    document = Document(name)
    document.sun((-0.45, 0.7, 0.55), SUNLIGHT, 3)
    return document


def plinth(width, depth, label, letters=0.6, top=_LAWN, height=_PLINTH_HEIGHT):
    """Its top is at height 0, and its label slopes along its front."""

    def rim(y, out=0):
        return [(x * width / 2, y, z * depth / 2 + out * (z > 0)) for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))]

    sides = loft([rim(-height, height * 0.7), rim(0)], mix(CREAM, WHITE, 0.3), caps=False)
    words = text(label, letters, IRON).moved(z=0.02).turned(x=-35).moved(0, -height / 2, depth / 2 + height * 0.35)
    return sides + polygon(rim(0), top) + words


def add_stage(document, plinths, radius, height=_PLINTH_HEIGHT):
    """One mesh, so that it adds a single draw to a pass."""
    floor = lathe([(radius, -height - 0.5), (radius, -height)], 48, mix(HAZE, IRON, 0.45))
    document.node("Stage", document.mesh("Stage", floor + plinths))
