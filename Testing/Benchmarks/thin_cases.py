"""The cases on which thin walls are measured, and the simple methods that `auto` is compared with."""

import csv
import dataclasses

import numpy as np
from scipy import ndimage
from scipy.spatial.transform import Rotation

from ScarSegLib import Grid, Volume, make_case, make_phantom, read_image
from ScarSegLib.anatomy.blood import blood_pool, fit_blood
from ScarSegLib.anatomy.prepare import PreparedCase, prepare
from ScarSegLib.image.grid import stack_axis
from ScarSegLib.methods.kmeans import cluster_intensities

# The brightest tenth of the wall in the ablated Utah scans lies this far above blood (quartiles of its median).
CONTRAST_SD = (2.7, 5.2)
CONTRAST_SHARE_OF_BLOOD = (0.27, 0.79)
BLENDS_PER_ATRIUM = 4
LARGEST_SHIFT_MM = 3.0


@dataclasses.dataclass(frozen=True, eq=False)
class Trial:
    """`truth` is on the case's crop."""

    prepared: PreparedCase
    truth: np.ndarray

    def dice(self, scar):
        return 2 * np.count_nonzero(scar & self.truth) / (np.count_nonzero(scar) + np.count_nonzero(self.truth))


def row(*cells):
    print(
        "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def auc(percent, ablated):
    ahead = percent[ablated][:, None] - percent[~ablated]
    return np.mean((ahead > 0) + (ahead == 0) / 2, axis=(0, 1))


def utah_scans(data):
    """Each scan, its cavity, and whether it was ablated, by name."""
    folder = data / "utah2018"
    for entry in sorted(csv.DictReader((folder / "cases.csv").read_text().splitlines()), key=lambda each: each["case"]):
        yield read_image(folder / entry["image"]), read_image(folder / entry["cavity"]), entry["ablated"] == "yes"


def blends(prepared, heart, first_seed=0):
    """An atrium that was never ablated, with lesions. Their contrast is by turns in blood's SD and in its level."""
    blood = fit_blood(prepared.image, blood_pool(prepared.cavity, prepared.spacing_mm))
    depth_mm = ndimage.distance_transform_edt(~prepared.cavity, prepared.spacing_mm)
    surroundings = ndimage.gaussian_filter(prepared.image, 1.5 / prepared.spacing_mm)
    for turn in range(BLENDS_PER_ATRIUM):
        rng = np.random.default_rng([first_seed + turn, heart])
        lesions = _footprint(prepared, rng) & (depth_mm <= rng.uniform(1.8, 3.6))
        share = ndimage.gaussian_filter(np.float32(lesions), np.array([1.0, 0.6, 0.6]) / prepared.spacing_mm)
        share *= 1 + 0.15 * _blotches(prepared, rng)
        in_sd, in_level = blood.sd * rng.uniform(*CONTRAST_SD), blood.median * rng.uniform(*CONTRAST_SHARE_OF_BLOOD)
        missing = blood.level + (in_level if turn % 2 else in_sd) - surroundings
        # Scar either takes the tissue's place or adds to its signal. Both keep the scan's own noise.
        change = share * (missing if turn % 4 < 2 else 1)
        image = prepared.image + change * np.float32(missing[lesions].mean() / change[lesions].mean())
        case = dataclasses.replace(prepared.case, image=image)
        yield Trial(dataclasses.replace(prepared, case=case), lesions)


def _footprint(prepared, rng):
    """Two to four rings with a gap, round the parts that stick out farthest, and one to three patches anywhere."""
    points = np.argwhere(prepared.wall) * prepared.spacing_mm
    ragged_mm = 1.2 * _blotches(prepared, rng)[prepared.wall]
    prominence = np.linalg.norm(points - points.mean(axis=0), axis=1)
    chosen = np.zeros(len(points), bool)
    for _ in range(rng.integers(2, 5)):
        from_tip = np.linalg.norm(points - points[prominence.argmax()], axis=1)
        ring = np.abs(from_tip + ragged_mm - rng.uniform(15, 26)) < rng.uniform(2.5, 5)
        chosen |= ring & (np.linalg.norm(points - rng.choice(points[ring]), axis=1) > rng.uniform(3, 8))
        prominence[from_tip < 30] = 0
    for centre in rng.choice(points, rng.integers(1, 4)):
        chosen |= np.linalg.norm(points - centre, axis=1) + ragged_mm < rng.uniform(6, 14)
    footprint = prepared.wall.copy()
    footprint[prepared.wall] = chosen
    return footprint


def _blotches(prepared, rng):
    field = ndimage.gaussian_filter(rng.standard_normal(prepared.image.shape, np.float32), 3 / prepared.spacing_mm)
    return field / field.std()


def shifted_ventricle(seed, scar=None):
    """A right-ventricular phantom with only its cavity, moved 0 to 3 mm. Scar that the wall misses still counts."""
    heart, rng = make_phantom("rv", seed, scar), np.random.default_rng([1, seed])
    direction, cavity = rng.standard_normal(3), heart.masks["cavity"]
    affine = cavity.grid.affine.copy()
    affine[:3, 3] += rng.uniform(0, LARGEST_SHIFT_MM) * direction / np.linalg.norm(direction)
    case = make_case(heart.image, "rv", cavity=Volume(cavity.voxels, Grid(cavity.grid.shape, affine)), find=False)
    return Trial(prepare(case), heart.truth.voxels[case.box])


def simple_thresholds(prepared):
    """The threshold of each simple method at each of its settings."""
    blood = prepared.image[blood_pool(prepared.cavity, prepared.spacing_mm)]
    mean, sd, searched = blood.mean(), blood.std(), prepared.image[prepared.region]
    both, brightest = prepared.image[prepared.wall | prepared.cavity], np.percentile(searched, 99.9)
    return {
        **{f"k-means, {count} clusters": cluster_intensities(both, count)[-2:].mean() for count in range(3, 9)},
        **{f"blood + {n:g} SD": mean + n * sd for n in np.arange(1, 6.1, 0.25)},
        **{f"intensity ratio {ratio:.2f}": mean * ratio for ratio in np.arange(1.1, 1.81, 0.025)},
        **{f"{share:.0%} of the maximum": share * brightest for share in np.arange(0.4, 0.81, 0.05)},
        **{
            f"{share:.0%} from blood to the maximum": mean + share * (brightest - mean)
            for share in np.arange(0.2, 0.61, 0.05)
        },
        "Otsu": _otsu(searched),
    }


def _otsu(values):
    ordered = np.sort(values).astype(float)
    below = np.arange(1, len(ordered))
    return ordered[(np.cumsum(ordered - ordered.mean())[:-1] ** 2 / (below * below[::-1])).argmax()]


def best_simple_method(trials):
    """Its name and its mean Dice, at the one setting that suits these trials best."""
    overlaps = {}
    for trial in trials:
        values, truth = trial.prepared.image[trial.prepared.region], trial.truth[trial.prepared.region]
        for name, threshold in simple_thresholds(trial.prepared).items():
            scar = values > threshold
            overlaps.setdefault(name, []).append(2 * (scar & truth).sum() / (scar.sum() + trial.truth.sum()))
    return max(((name, float(np.mean(each))) for name, each in overlaps.items()), key=lambda entry: entry[1])


def centre_mm(mask):
    return (mask.grid.affine @ [*np.argwhere(mask.voxels).mean(axis=0), 1])[:3]


def moved(mask, matrix):
    mask = mask.trimmed()
    return Volume(mask.voxels, Grid(mask.grid.shape, matrix @ mask.grid.affine), mask.name)


def random_move(mask, rng, shift_mm, degrees):
    """A shift and a turn about the mask's centre, of those sizes. In a stack they keep within the slices."""
    direction, pivot = rng.standard_normal((2, 3))
    if (axis := stack_axis(mask.grid.spacing_mm)) is not None:
        pivot = mask.grid.affine[:3, axis] * pivot[0]
        direction = np.cross(direction, pivot)
    matrix, centre = np.eye(4), centre_mm(mask)
    matrix[:3, :3] = Rotation.from_rotvec(degrees * pivot / np.linalg.norm(pivot), degrees=True).as_matrix()
    matrix[:3, 3] = centre + shift_mm * direction / np.linalg.norm(direction) - matrix[:3, :3] @ centre
    return matrix


def laid_on(mask, other):
    """The mask, with its centre on the other's: the hardest place in which to notice that it is the wrong one."""
    matrix = np.eye(4)
    matrix[:3, 3] = centre_mm(other) - centre_mm(mask)
    return moved(mask, matrix)


def mean_move_mm(mask, matrix):
    points = mask.grid.affine @ np.c_[np.argwhere(mask.voxels), np.ones(np.count_nonzero(mask.voxels))].T
    return float(np.linalg.norm(matrix @ points - points, axis=0).mean())
