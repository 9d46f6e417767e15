"""A square of ground: its heights, a canvas to paint its colours on, and its landscape node."""

import math
from itertools import pairwise

from maths import length, mix, smoothstep, spaced
from mesh import join, polygon
from palette import WHITE, Material
from png import colour_image, height_image

_STAND_IN_QUADS = 24


class Terrain:
    """Centred on the origin. Positions are (x, z) in metres."""

    def __init__(self, metres, sections, quads, height_at):
        self.metres, self._sections, self._quads = metres, sections, quads
        self._step = metres / (sections * quads)
        marks = [i * self._step - metres / 2 for i in range(sections * quads + 1)]
        self._heights = [[height_at(x, z) for x in marks] for z in marks]
        self._canvas = []

    def height(self, x, z):
        last = len(self._heights) - 1.001
        (column, u), (row, v) = (divmod(min(last, max(0, (p + self.metres / 2) / self._step)), 1) for p in (x, z))
        near, far = (line[int(column)] * (1 - u) + line[int(column) + 1] * u for line in self._heights[int(row) :][:2])
        return near * (1 - v) + far * v

    def on(self, x, z, above=0):
        return (x, self.height(x, z) + above, z)

    def slope(self, x, z):
        """Metres of rise a metre."""
        return math.hypot(
            self.height(x + 0.5, z) - self.height(x - 0.5, z), self.height(x, z + 0.5) - self.height(x, z - 0.5)
        )

    def wash(self, pixels, colour_at, coarseness=1):
        """Starts the canvas. `colour_at` is sampled every `coarseness` pixels, and blended between."""
        samples = pixels // coarseness
        marks = [(i / samples - 0.5) * self.metres for i in range(samples + 1)]
        shares = [(i + 0.5) / coarseness for i in range(coarseness)]
        coarse = ([colour_at(x, z) for x in marks] for z in marks)
        wide = [[mix(a, b, share) for a, b in pairwise(row) for share in shares] for row in coarse]
        self._canvas = [[mix(a, b, t) for a, b in zip(near, far)] for near, far in pairwise(wide) for t in shares]

    def paint(self, centre, reach, brush):
        """Within `reach` of `centre`, `brush(x, z)` gives a colour and how far it covers what is there."""
        for row, column, x, z in self._pixels(centre, reach):
            colour, cover = brush(x, z)
            if cover > 0:
                self._canvas[row][column] = mix(self._canvas[row][column], colour, cover)

    def stroke(self, line, width, brush):
        """Paints along a line. `brush(x, z, distance)` is told how far the line is."""
        nearest = {}
        for spot in spaced(line, math.ceil(length(line) / 0.4)):
            for pixel in self._pixels(spot, width):
                nearest[pixel] = min(nearest.get(pixel, width), math.dist(spot, pixel[2:]))
        for (row, column, x, z), distance in nearest.items():
            self._canvas[row][column] = mix(self._canvas[row][column], *brush(x, z, distance))

    def blot(self, centre, radius, colour, cover=1, softness=0.5):
        def brush(x, z):
            return colour, cover * smoothstep(radius, radius * (1 - softness), math.dist((x, z), centre))

        self.paint(centre, radius, brush)

    def add_to(self, document, name, subsections=False):
        low, high = math.floor(min(map(min, self._heights))), math.ceil(max(map(max, self._heights)))
        shares = [[(height - low) / (high - low) for height in row] for row in self._heights]
        height_map = height_image(f"{name} heights", shares)
        document.image(height_map)
        material = Material(f"{name} ground", roughness=1, texture=colour_image(f"{name} colours", self._canvas))
        settings = {"size": self.metres, "height": high - low, "sections": self._sections, "quads": self._quads}
        settings = {f"landscape_{key}": value for key, value in (settings | {"subsections": subsections}).items()}
        mesh = document.mesh(name, self._stand_in(material).moved(y=-low))
        document.node(name, mesh, (0, low, 0), landscape=height_map.name, **settings)

    def _stand_in(self, material):
        """The coarse mesh that other viewers draw."""

        def quad(column, row):
            uvs = [
                ((column + u) / _STAND_IN_QUADS, (row + v) / _STAND_IN_QUADS)
                for u, v in ((0, 0), (0, 1), (1, 1), (1, 0))
            ]
            points = [self.on((u - 0.5) * self.metres, (v - 0.5) * self.metres) for u, v in uvs]
            return polygon(points, WHITE, material=material, uvs=tuple(uvs))

        def normal(point):
            x, _, z = point
            return (self.height(x - 1, z) - self.height(x + 1, z), 2, self.height(x, z - 1) - self.height(x, z + 1))

        steps = range(_STAND_IN_QUADS)
        return join(quad(column, row) for row in steps for column in steps).lit_as(normal)

    def _pixels(self, centre, reach):
        """The row, column, x and z of each pixel in a square."""
        count = len(self._canvas)

        def span(middle):
            first, last = (round(((middle + side) / self.metres + 0.5) * count) for side in (-reach, reach))
            return [(i, ((i + 0.5) / count - 0.5) * self.metres) for i in range(max(0, first), min(count, last + 1))]

        columns = span(centre[0])
        return [(row, column, x, z) for row, z in span(centre[1]) for column, x in columns]
