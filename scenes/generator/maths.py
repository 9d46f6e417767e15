"""Vectors as tuples, rotations, curves and noise. Angles are in degrees."""

import math
from functools import cache, reduce
from itertools import pairwise
from random import Random

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def add(a, b):
    return tuple(p + q for p, q in zip(a, b))


def sub(a, b):
    return tuple(p - q for p, q in zip(a, b))


def times(a, factor):
    return tuple(p * factor for p in a)


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a):
    return times(a, 1 / math.hypot(*a))


def mean(points):
    return times(reduce(add, points), 1 / len(points))


def mix(a, b, share):
    return tuple(p + (q - p) * share for p, q in zip(a, b))


def smoothstep(start, end, value):
    """0 at `start` and 1 at `end`, whichever is greater."""
    t = min(1, max(0, (value - start) / (end - start)))
    return t * t * (3 - 2 * t)


def sin(degrees):
    return math.sin(math.radians(degrees))


def cos(degrees):
    return math.cos(math.radians(degrees))


def around(degrees, radius, y=0):
    """Where turning +Z about Y leads."""
    return (radius * sin(degrees), y, radius * cos(degrees))


def heading(x, z):
    """The turn about Y that points +Z along (x, z)."""
    return math.degrees(math.atan2(x, z))


def rotation(y=0, x=0, z=0):
    """The quaternion that turns about Z, then X, then Y."""

    def product(a, b):
        axis = add(add(times(b[:3], a[3]), times(a[:3], b[3])), cross(a, b))
        return (*axis, a[3] * b[3] - dot(a[:3], b[:3]))

    turns = ((Y, y), (X, x), (Z, z))
    return reduce(product, ((*times(axis, sin(angle / 2)), cos(angle / 2)) for axis, angle in turns))


def rotate(quaternion, point):
    twice = times(cross(quaternion, point), 2)
    return add(add(point, times(twice, quaternion[3])), cross(quaternion, twice))


def aim(direction):
    """The rotation that points +Z along `direction` and keeps X level."""
    x, y, z = direction
    return rotation(y=heading(x, z), x=-heading(y, math.hypot(x, z)))


def rounded(points, closed=False):
    """A line through `points` with its corners cut, by Chaikin's method."""
    for _ in range(3):
        pairs = zip(points, points[1:] + points[:1] if closed else points[1:])
        cut = [mix(a, b, share) for a, b in pairs for share in (0.25, 0.75)]
        points = cut if closed else [points[0], *cut, points[-1]]
    return points


def length(line):
    return sum(map(math.dist, line, line[1:]))


def spaced(line, steps):
    """`steps` + 1 points at equal distances along a line, from end to end."""
    step, ahead, points = length(line) / steps, 0, []
    for a, b in pairwise(line):
        span = math.dist(a, b)
        while ahead < span:
            points.append(mix(a, b, ahead / span))
            ahead += step
        ahead -= span
    return [*points[:steps], line[-1]]


@cache
def _lattice(x, z, seed):
    return Random(f"{x} {z} {seed}").uniform(-1, 1)


def noise(x, z, wavelength, seed=0):
    """Smooth value noise from -1 to 1."""
    (column, u), (row, v) = divmod(x / wavelength, 1), divmod(z / wavelength, 1)
    column, row, u, v = int(column), int(row), u * u * (3 - 2 * u), v * v * (3 - 2 * v)
    near = _lattice(column, row, seed) * (1 - u) + _lattice(column + 1, row, seed) * u
    far = _lattice(column, row + 1, seed) * (1 - u) + _lattice(column + 1, row + 1, seed) * u
    return near * (1 - v) + far * v
