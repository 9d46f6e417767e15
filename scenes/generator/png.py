"""Writes PNG images."""

import struct
import zlib
from typing import NamedTuple

_COLOUR_TYPES = {1: 0, 3: 2, 4: 6}
_UP_FILTER = b"\2"


class Image(NamedTuple):
    name: str
    png: bytes


def colour_image(name, rows):
    """From rows of sRGB or sRGBA colours, each channel from 0 to 1."""
    lines = [bytes(min(255, round(channel * 255)) for pixel in row for channel in pixel) for row in rows]
    return Image(name, _encode(lines, len(rows[0]), channels=len(rows[0][0]), bits=8))


def height_image(name, rows):
    """From rows of heights from 0 to 1, in 16 bits."""
    lines = [struct.pack(f">{len(row)}H", *(round(height * 65535) for height in row)) for row in rows]
    return Image(name, _encode(lines, len(rows[0]), channels=1, bits=16))


def _encode(lines, width, channels, bits):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    above = [bytes(len(lines[0])), *lines]
    filtered = b"".join(_UP_FILTER + bytes((a - b) & 255 for a, b in zip(*pair)) for pair in zip(lines, above))
    header = struct.pack(">IIBBBBB", width, len(lines), bits, _COLOUR_TYPES[channels], 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(filtered)) + chunk(b"IEND", b"")
