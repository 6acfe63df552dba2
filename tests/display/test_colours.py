from itertools import combinations

import numpy as np
import pytest

from songform import LABELS
from songform.display.colours import COLOURS, colour_of, ink_on

# Machado, Oliveira and Fernandes (2009), at full severity.
SIGHT = {
    "usual": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    values = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def lab(colour, sight):
    x, y, z = np.cbrt(TO_XYZ @ np.clip(SIGHT[sight] @ linear(colour), 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("sight", SIGHT)
def test_every_two_labels_can_be_told_apart(sight):
    assert tuple(COLOURS) == LABELS
    for first, second in combinations(COLOURS.values(), 2):
        assert np.linalg.norm(lab(first, sight) - lab(second, sight)) > 15


@pytest.mark.parametrize("label", [*LABELS, None])
def test_a_name_can_be_read_on_its_colour(label):
    dark, light = sorted(TO_XYZ[1] @ linear(colour) for colour in (colour_of(label), ink_on(label)))
    assert (light + 0.05) / (dark + 0.05) >= 4.5
