"""Real left ventricles in the forms in which people really have them. Each should give the expert's answer."""

import csv
from dataclasses import dataclass, replace

import numpy as np
from scipy import ndimage

from ScarSegLib import Grid, Volume, make_case, read_image
from ScarSegLib.image.arrays import bounding_box
from ScarSegLib.image.grid import EVERYWHERE

IN_PLANE = np.array([[[0, 1, 0], [1, 1, 1], [0, 1, 0]]], bool)


@dataclass(frozen=True)
class Ventricle:
    """`labels` are the expert's: 1 blood pool, 2 muscle, more for scar. `cavity` and `wall` are what is given."""

    name: str
    grey: np.ndarray
    labels: np.ndarray
    spacing_mm: np.ndarray
    cavity: np.ndarray | None
    wall: np.ndarray | None

    @property
    def grid(self):
        return Grid.from_spacing(self.grey.shape, self.spacing_mm)

    @property
    def percent(self):
        return 100 * np.sum(self.labels >= 3) / np.sum(self.labels >= 2)

    @property
    def muscle(self):
        return np.median(self.grey[self.labels == 2])

    @property
    def contrast(self):
        return np.median(self.grey[self.labels == 1]) - self.muscle

    def case(self, **options):
        masks = {role: getattr(self, role) for role in ("cavity", "wall")}
        given = {role: Volume(mask, self.grid) for role, mask in masks.items() if mask is not None}
        return make_case(Volume(self.grey, self.grid), "lv", **given, **options)

    def offsets_mm(self):
        """Of each row and column from the middle of the heart."""
        middle = np.argwhere(self.labels).mean(axis=0)
        return [(np.indices(self.grey.shape)[axis] - middle[axis]) * self.spacing_mm[axis] for axis in (1, 2)]

    def times(self, gain):
        """A phase-sensitive image is stored with an offset, so a gain acts on what lies above it."""
        zero = self.muscle - 0.3 * self.contrast
        return replace(self, grey=zero + (self.grey - zero) * gain)


def emidec(data, set_aside):
    """Every third, by name, was set aside while the simulator and the rules were designed."""
    with (data / "emidec" / "cases.csv").open(newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["case"])
    for index, row in enumerate(rows):
        if (index % 3 == 2) == set_aside:
            scan, labels = (read_image(data / "emidec" / row[key].removesuffix(":1")) for key in ("image", "cavity"))
            grey, labels = scan.voxels[EVERYWHERE].astype(np.float32), labels.voxels[EVERYWHERE]
            yield Ventricle(row["case"], grey, labels, scan.grid.spacing_mm, labels == 1, labels > 1)


def scan_alone(heart, rng):
    """Turned and cut unevenly, since EMIDEC has the heart in the middle of every image."""
    degrees = rng.uniform(0, 360)

    def turned(voxels):
        return ndimage.rotate(voxels.astype(np.float32), degrees, (1, 2), order=1)

    labels = sum(turned(heart.labels > label) > 0.5 for label in (0, 1, 2))
    grey = turned(heart.grey) * (turned(heart.grey != 0) > 0.99)
    sides = bounding_box(labels)[1:]
    box = (..., *(slice(max(side.start - rng.integers(10, 90), 0), side.stop + rng.integers(10, 90)) for side in sides))
    return replace(heart, grey=grey[box], labels=labels[box], cavity=None, wall=None)


def _with_pool(heart, cavity):
    return replace(heart, cavity=cavity, wall=(heart.labels > 0) & ~cavity)


def _papillary(heart):
    dark = heart.cavity & (ndimage.gaussian_filter(heart.grey, (0, 0.7, 0.7)) < heart.muscle + 0.55 * heart.contrast)
    return ndimage.binary_opening(dark, IN_PLANE)


def _stray_voxel(heart, rng):
    cavity = heart.cavity.copy()
    plane, row, column = np.argwhere(cavity).mean(axis=0).astype(int)
    cavity[plane, row + rng.choice([-42, 42]), column + rng.choice([-20, 20])] = True
    return replace(heart, cavity=cavity, wall=None)


def _interpolated(heart, _):
    grey = ndimage.zoom(heart.grey, (1, 2, 2), order=1, mode="nearest", grid_mode=True)
    labels = heart.labels.repeat(2, 1).repeat(2, 2)
    return Ventricle(heart.name, grey, labels, heart.spacing_mm / (1, 2, 2), labels == 1, labels > 1)


def _coil_gradient(heart, rng):
    """1.5 times as bright on one side of the heart as on the other."""
    angle = rng.uniform(0, 2 * np.pi)
    return heart.times(1.5 ** (np.tensordot([np.cos(angle), np.sin(angle)], heart.offsets_mm(), 1) / 70).clip(-1, 1))


def _flare(heart, rng):
    angle, (rows, columns) = rng.uniform(0, 2 * np.pi), heart.offsets_mm()
    distance_mm = np.hypot(rows - 35 * np.cos(angle), columns - 35 * np.sin(angle))
    return replace(heart, grey=heart.grey + 0.7 * heart.contrast * np.exp(-0.5 * (distance_mm / 20) ** 2))


def _magnitude(heart, below):
    """As if muscle lay that far below zero, with blood's height above muscle as 1."""
    return replace(heart, grey=np.abs(heart.grey - heart.muscle - below * heart.contrast) * (heart.grey != 0))


FORMS = {
    "The expert's masks": lambda heart, _: heart,
    "The wall alone": lambda heart, _: replace(heart, cavity=None),
    "The blood pool alone": lambda heart, _: replace(heart, wall=None),
    "The scan alone": scan_alone,
    "Infarct cut out of the wall": lambda heart, _: replace(heart, wall=heart.labels == 2),
    "Blood pool a pixel too small": lambda heart, _: _with_pool(heart, ndimage.binary_erosion(heart.cavity, IN_PLANE)),
    "Epicardium a pixel too wide": lambda heart, _: replace(
        heart, wall=ndimage.binary_dilation(heart.labels, IN_PLANE) & ~heart.cavity
    ),
    "Blood pool alone, with a stray voxel": _stray_voxel,
    "Papillary muscles in the wall": lambda heart, _: _with_pool(heart, heart.cavity & ~_papillary(heart)),
    "Papillary muscles in neither mask": lambda heart, _: replace(heart, cavity=heart.cavity & ~_papillary(heart)),
    "Interpolated twofold": _interpolated,
    "Coil gradient": _coil_gradient,
    "Smooth flare": _flare,
    "A gain for each slice": lambda heart, rng: heart.times(rng.uniform(0.75, 1.3, (len(heart.grey), 1, 1))),
    "Magnitude image": lambda heart, _: _magnitude(heart, -0.1),
    "Magnitude, inversion time short": lambda heart, _: _magnitude(heart, 0.2),
}


def with_masks_of(heart, other):
    """Another patient's, moved to this heart's middle."""
    shift = np.subtract(*(np.argwhere(one.labels).mean(axis=0) for one in (other, heart))).round()
    labels = ndimage.affine_transform(other.labels, np.ones(3), shift, heart.grey.shape, order=0)
    return replace(heart, cavity=labels == 1, wall=labels > 1)


def _with_labels(heart, labels):
    return replace(heart, cavity=labels == 1, wall=labels > 1)


def _displaced_epicardium(heart, _):
    moved = np.roll(heart.labels > 0, round(7 / heart.spacing_mm[2]), 2)
    return replace(heart, wall=moved & ~heart.cavity)


MISTAKES = {
    "Another patient's masks, centred": with_masks_of,
    "Contours in reverse order": lambda heart, _: _with_labels(heart, heart.labels[::-1]),
    "Contours two slices off": lambda heart, _: _with_labels(heart, ndimage.shift(heart.labels, (2, 0, 0), order=0)),
    "Masks 6 mm off": lambda heart, _: _with_labels(heart, np.roll(heart.labels, round(6 / heart.spacing_mm[1]), 1)),
    "Epicardium 7 mm off": _displaced_epicardium,
}
