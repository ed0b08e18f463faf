"""The outline of a curved text, from the cells of its kernel."""

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import NDArray

from mmtocnn.geometry.outlines import SIDE_POINTS

_DEGREE = 3
_MOST_POINTS = 600


def centre_line(points: NDArray, axis: complex, reach: float) -> tuple[NDArray, float]:
    """A smooth path through points, as x + iy, and the points' variance across it.

    It is a cubic, either over the straight ``axis`` through the origin, or around the circle that
    fits best, which serves for a seal. The path goes ``reach`` beyond the points at both ends.
    """
    points = points[:: 1 + len(points) // _MOST_POINTS]
    level = points / axis
    along, across, variance = _fitted(level.real, level.imag, reach)
    path = (along + 1j * across) * axis

    plane = np.column_stack([points.real, points.imag, np.ones(len(points))])
    x, y, _ = np.linalg.lstsq(plane, abs(points) ** 2 / 2)[0]
    spokes = points - (centre := complex(x, y))
    angles = np.sort(np.angle(spokes))
    gaps = np.diff(angles, append=angles[0] + 2 * np.pi)
    middle = -np.exp(1j * (angles + gaps / 2)[gaps.argmax()])  # Opposite the ring's opening.
    beyond = min(reach / abs(spokes).mean(), gaps.max() / 2)
    turned, radii, around = _fitted(np.angle(spokes / middle), abs(spokes), beyond)
    if around < variance:
        return centre + middle * radii * np.exp(1j * turned), around
    return path, variance


def _fitted(along: NDArray, across: NDArray, reach: float) -> tuple[NDArray, NDArray, float]:
    first, last = along.min(), along.max()
    basis = polynomial.polyvander((along - first) / (last - first + 1e-9), _DEGREE)
    weights = np.linalg.lstsq(basis, across)[0]
    stops = np.linspace(first - reach, last + reach, SIDE_POINTS)
    fitted = polynomial.polyval((stops - first) / (last - first + 1e-9), weights)
    return stops, fitted, float(np.mean((basis @ weights - across) ** 2))


def outline_around(path: NDArray, height: float) -> NDArray[np.complex128]:
    """The outline, as x + iy, of a text that runs along a path from its left to its right."""
    down = 1j * np.exp(1j * np.angle(np.gradient(path, edge_order=2))) * height / 2
    return np.concatenate([path - down, (path + down)[::-1]])
