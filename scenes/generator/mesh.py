"""Flat-shaded, vertex-coloured meshes as values, and the solids that models are made of."""

import math
from itertools import pairwise
from typing import NamedTuple

from maths import add, aim, around, cross, mean, rotate, rotation, sub, times, unit
from palette import PAINT, Material, shade


class Face(NamedTuple):
    """A convex polygon, anticlockwise from the front."""

    points: tuple
    colours: tuple
    material: Material | None = PAINT
    normals: tuple | None = None
    uvs: tuple | None = None
    joint: int | None = None

    def normal(self):
        spokes = [sub(point, self.points[0]) for point in self.points[1:]]
        return unit(mean([cross(a, b) for a, b in pairwise(spokes)]))


class Mesh(tuple):
    """A tuple of faces. Every method gives a new mesh."""

    def __add__(self, other):
        return Mesh((*self, *other))

    def _with(self, **changes):
        return Mesh(face._replace(**{key: change(face) for key, change in changes.items()}) for face in self)

    def moved(self, x=0, y=0, z=0):
        return self._with(points=lambda face: tuple(add(point, (x, y, z)) for point in face.points))

    def scaled(self, x, y=None, z=None):
        """By positive factors. Given normals stay as they are."""
        factors = (x, y or x, z or x)
        return self._with(points=lambda face: tuple(tuple(map(math.prod, zip(p, factors))) for p in face.points))

    def rotated(self, quaternion):
        def turn(vectors):
            return vectors and tuple(rotate(quaternion, vector) for vector in vectors)

        return self._with(points=lambda face: turn(face.points), normals=lambda face: turn(face.normals))

    def turned(self, y=0, x=0, z=0):
        return self.rotated(rotation(y, x, z))

    def ring(self, copies):
        """Copies at equal turns about Y."""
        return join(self.turned(360 * copy / copies) for copy in range(copies))

    def two_faced(self):
        """With a back to each face. Given normals serve both sides, so foliage is lit alike from either."""

        def backwards(key):
            return lambda face: getattr(face, key) and getattr(face, key)[::-1]

        return self + self._with(**{key: backwards(key) for key in ("points", "colours", "normals", "uvs")})

    def made_of(self, material):
        return self._with(material=lambda _: material)

    def bound_to(self, joint):
        return self._with(joint=lambda _: joint)

    def painted(self, colour_at):
        """With each corner's colour a function of its position."""
        return self._with(colours=lambda face: tuple(map(colour_at, face.points)))

    def lit_as(self, normal_at):
        """With each corner's normal a function of its position."""
        return self._with(normals=lambda face: tuple(unit(normal_at(point)) for point in face.points))

    def mottled(self, random, amount=0.05):
        """With each face a little lighter or darker."""

        def colours(face):
            factor = 1 + random.uniform(-amount, amount)
            return tuple(shade(colour, factor) for colour in face.colours)

        return self._with(colours=colours)


def join(meshes):
    return Mesh(face for mesh in meshes for face in mesh)


def polygon(points, colour, **details):
    return Mesh([Face(tuple(points), (colour,) * len(points), **details)])


def card(width, height, colour, material=PAINT):
    """An upright rectangle, centred on the origin and facing +Z, with UVs if its material has a texture."""
    uvs = ((0, 1), (1, 1), (1, 0), (0, 0))
    points = [((u - 0.5) * width, (0.5 - v) * height, 0) for u, v in uvs]
    return polygon(points, colour, material=material, uvs=material.texture and uvs)


def loft(rings, colour, caps=True):
    """A skin over rings of equally many points, each anticlockwise as seen from the next. A ring may be one spot."""
    outlines = [rings[0][::-1], rings[-1]] if caps else []
    for low, high in pairwise(rings):
        outlines += [(low[i - 1], low[i], high[i], high[i - 1]) for i in range(len(low))]
    distinct = (tuple(dict.fromkeys(outline)) for outline in outlines)
    return join(polygon(points, colour) for points in distinct if len(points) > 2)


def box(width, height, depth, colour, taper=1):
    """Standing on the origin."""
    corners = [(x * width / 2, 0, z * depth / 2) for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    return loft([corners, [add(times(corner, taper), (0, height, 0)) for corner in corners]], colour)


def lathe(profile, sides, colour, caps=True):
    """From (radius, height) pairs, lowest first. A flat side faces +Z."""
    rings = [[around(360 * (i + 0.5) / sides, radius, y) for i in range(sides)] for radius, y in profile]
    return loft(rings, colour, caps)


def prism(outline, depth, colour):
    """A convex, anticlockwise outline in X and Y, drawn out along Z."""
    return loft([[(x, y, z) for x, y in outline] for z in (-depth / 2, depth / 2)], colour)


def beam(start, end, width, colour, taper=1):
    upright = box(width, math.dist(start, end), width, colour, taper)
    return upright.turned(x=90).rotated(aim(sub(end, start))).moved(*start)


def lump(random, colour, roughness=0.15, fine=False):
    """An uneven ball of radius 1, with 20 faces or, if fine, 80."""
    upper, lower = ([around(72 * i + turn, 0.894, y) for i in range(5)] for turn, y in ((0, 0.447), (36, -0.447)))
    triangles = []
    for i in range(5):
        a, b, c, d = upper[i - 1], upper[i], lower[i - 1], lower[i]
        triangles += [((0, 1, 0), a, b), (a, c, b), (b, c, d), ((0, -1, 0), d, c)]
    if fine:
        coarse, triangles = triangles, []
        for a, b, c in coarse:
            ab, bc, ca = unit(add(a, b)), unit(add(b, c)), unit(add(c, a))
            triangles += [(a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca)]
    corners = dict.fromkeys(point for triangle in triangles for point in triangle)
    pushed = {point: times(point, 1 + random.uniform(-roughness, roughness)) for point in corners}
    return join(polygon([pushed[point] for point in triangle], colour) for triangle in triangles)
