"""A similarity matrix as a PNG image for a page, made without an imaging library."""

import struct
import zlib

import numpy as np

from songform.display.colours import SIMILARITY, SIMILARITY_GAMMA
from songform.similarity import Matrix

_SHADES = 64


def heat_map(matrix: Matrix) -> bytes:
    """A pixel a cell. All have one colour and differ in opacity, which suits a light page and a dark one."""
    shades = np.rint(matrix.clip(0, 1) ** SIMILARITY_GAMMA * (_SHADES - 1)).astype(np.uint8)
    rows = np.pad(shades, ((0, 0), (1, 0)))  # Each row starts with the number of its filter: none.
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", len(matrix), len(matrix), 8, 3, 0, 0, 0),  # 8 bits, with a palette
        b"PLTE": bytes.fromhex(SIMILARITY[1:]) * _SHADES,
        b"tRNS": np.linspace(0, 255, _SHADES).astype(np.uint8).tobytes(),
        b"IDAT": zlib.compress(rows.tobytes(), 1),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join([_chunk(kind, data) for kind, data in chunks.items()])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
