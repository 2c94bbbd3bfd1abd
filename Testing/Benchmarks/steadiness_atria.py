"""How far an atrium's burden moves when the same scan comes in another ordinary form.

python Testing/Benchmarks/steadiness_atria.py FOLDER_OF_REAL_SCANS [design | aside | all] [find]

Every third scan by name was set aside while `auto` was designed. With `find`, veins, appendage and valve are clipped.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import ndimage
from thin_cases import auc, row, utah_scans

from ScarSegLib import Grid, Volume, make_case, segment

PIXELS_AROUND = ndimage.generate_binary_structure(2, 1)[None]
CROP_MARGIN_MM = 2.0


def at_1_mm(image, cavity):
    steps = 1 / image.grid.spacing_mm
    shape = tuple(int(size) for size in np.divide(image.grid.shape, steps))
    grid = Grid(shape, image.grid.affine @ np.diag([*steps, 1]))
    voxels = ndimage.affine_transform(np.float32(image.voxels), steps, output_shape=shape, order=1, mode="nearest")
    return Volume(voxels, grid), Volume(cavity.sampled_on(grid), grid)


def cropped(image, cavity):
    box = image.grid.box_around([cavity.trimmed().grid], CROP_MARGIN_MM)
    return image.cropped(box), cavity.cropped(box)


def wider(image, cavity):
    return image, Volume(ndimage.binary_dilation(cavity.voxels, PIXELS_AROUND), cavity.grid)


def narrower(image, cavity):
    return image, Volume(ndimage.binary_erosion(cavity.voxels, PIXELS_AROUND), cavity.grid)


FORMS = {"1 mm": at_1_mm, "Cropped": cropped, "A pixel wider": wider, "A pixel narrower": narrower}


def is_jump(before, after):
    """A change of over 3 points and over a third, or a number in one form only."""
    return np.isnan(before) != np.isnan(after) or abs(after - before) > max(3, before / 3)


def reading(image, cavity, find):
    """The burden, the ends of its range, and whether the scan is called clear."""
    result = segment(make_case(image, "la", cavity=cavity, find=find))
    if result.burden is None:
        return np.nan, np.nan, np.nan, False
    is_clear = result.now.difficulty.reason == "a clear scan"
    return result.burden.scar_percent, *result.now.range["scar_percent"], is_clear


def report(given, others, ablated):
    """`given` has a reading of each scan, and `others` one for each form too."""
    percent, least, most, is_clear = given.T
    row("Form", "Jumps", "Jumps from a clear scan", "Outside the range", "Median change", "Largest change")
    for name, after in zip(FORMS, others[..., 0].T, strict=True):
        jumps, change = np.vectorize(is_jump)(percent, after), np.abs(after - percent)
        outside = np.sum((after < least - 0.1) | (after > most + 0.1))
        row(name, jumps.sum(), np.sum(jumps & (is_clear > 0)), outside, np.nanmedian(change), np.nanmax(change))
    read = ~np.isnan(percent)
    row("Scans", "Not assessable", "Called clear", "AUC", "Median after", "Median before", "Median range")
    medians = (np.median(each) for each in (percent[read & ablated], percent[read & ~ablated], (most - least)[read]))
    row(len(percent), np.sum(~read), int(is_clear.sum()), auc(percent[read], ablated[read]), *medians)


def main(data, part="all", find=False):
    given, others, ablated = [], [], []
    for index, (image, cavity, was_ablated) in enumerate(utah_scans(Path(data))):
        if part in ("all", "aside" if index % 3 == 2 else "design"):
            given.append(reading(image, cavity, bool(find)))
            others.append([reading(*form(image, cavity), bool(find)) for form in FORMS.values()])
            ablated.append(was_ablated)
    report(np.array(given), np.array(others), np.array(ablated))


if __name__ == "__main__":
    main(*sys.argv[1:])
