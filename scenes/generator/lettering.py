"""Capital letters as flat meshes, for the lessons' labels."""

from itertools import pairwise

from maths import cos, heading, sin
from mesh import join, polygon

# Each letter's strokes. A stroke lists its points as two digits each: X from 0 to 4, then Y from 0 to 6.
_STROKES = {
    "A": "002640 1232", "B": "00063645443303 3342413000", "C": "4536160501103041", "D": "00063645413000",
    "E": "46060040 0333", "F": "460600 0333", "G": "45361605011030414323", "H": "0006 4046 0343",
    "I": "1636 2620 1030", "K": "0006 461340 0313", "L": "060040", "M": "0006224640", "N": "00064046",
    "O": "100105163645413010", "P": "00063645443303", "Q": "100105163645413010 2240", "R": "00063645443303 2340",
    "S": "453616050413334241301001", "T": "0646 2620", "U": "060110304146", "V": "062046", "W": "0610243046",
    "X": "0046 0640", "Y": "062346 2320", "-": "1333", " ": "",
}  # fmt: skip
_ADVANCE, _PEN = 6, 0.5


def text(words, height, colour):
    """Centred on the origin, facing +Z."""
    segments = []
    for place, letter in enumerate(words.upper()):
        left = (place - len(words) / 2) * _ADVANCE + 1
        for stroke in _STROKES[letter].split():
            segments += pairwise((left + int(x), int(y) - 3) for x, y in zip(stroke[::2], stroke[1::2]))
    return join(_capsule(start, end, colour) for start, end in segments).scaled(height / 6)


def _capsule(start, end, colour):
    along = heading(end[1] - start[1], end[0] - start[0])
    corners = [(spot, along + back + turn) for spot, back in ((end, 0), (start, 180)) for turn in (-90, -30, 30, 90)]
    return polygon([(x + _PEN * cos(turn), y + _PEN * sin(turn), 0) for (x, y), turn in corners], colour)
