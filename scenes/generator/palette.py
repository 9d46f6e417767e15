"""The colours and materials that every scene shares. Colours are sRGB, and most reach a mesh as vertex colours."""

from typing import NamedTuple

from png import Image


def rgb(code):
    return tuple(channel / 255 for channel in bytes.fromhex(code))


def linear(colour):
    return tuple(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)


def shade(colour, factor):
    return tuple(min(1, channel * factor) for channel in colour)


WHITE, CREAM, OCHRE, ROSE = map(rgb, ("ffffff", "f1e4c8", "e9c27c", "e2ab92"))
TERRACOTTA, SLATE, TEAL, RED = map(rgb, ("c45f3c", "56708a", "37837f", "c2433a"))
TIMBER, WOOD, STRAW, IRON = map(rgb, ("6b4a34", "a0744a", "e2bb5c", "3f434c"))
STONE, ROCK, SNOW, HAZE = map(rgb, ("b3a690", "8a8a90", "f2f5fa", "8ea6c4"))
GRASS, MEADOW, MOSS, PINE = map(rgb, ("74a04a", "a0b655", "4f7d45", "33694f"))
LEAF, AMBER, RUST, LAVENDER = map(rgb, ("78a844", "e5aa3a", "d4712f", "9482c4"))
SAND, SOIL, SHALLOWS, DEEPS = map(rgb, ("d4bb8a", "7d5a3e", "6cc2b6", "25738f"))
SKIN, FLAME, SUNLIGHT = map(rgb, ("e6b08a", "ff9a30", "fff0d8"))


class Material(NamedTuple):
    name: str
    colour: tuple = WHITE
    alpha: float = 1
    alpha_mode: str = "OPAQUE"
    roughness: float = 0.9
    glow: tuple = (0, 0, 0)
    texture: Image | None = None
    double_sided: bool = False
    unlit: bool = False


PAINT = Material("Matte paint")
WATER = Material("River water", roughness=0.22)
LAMPLIGHT = Material("Lamplight", colour=rgb("604020"), glow=rgb("ffc46a"), roughness=0.4)
GLASS = Material("Glass", colour=rgb("a8dfe0"), alpha=0.35, alpha_mode="BLEND", roughness=0.08, double_sided=True)
