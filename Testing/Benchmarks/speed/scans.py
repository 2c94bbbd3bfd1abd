"""The inputs: a heart in the middle of a full field of view that is filled with noise."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import ndimage

from ScarSegLib import Grid, Result, Volume, load_case, make_case, make_phantom, read_image, segment
from ScarSegLib.anatomy.prepare import PreparedCase, prepare
from ScarSegLib.formats.images import write_image

_FULL, _TENFOLD = (88, 640, 640), (190, 1378, 1378)
# The chamber, the field of view, the voxels' type, and how many voxels each of the heart's becomes along an axis.
SCANS = {
    "stack": ("lv", (10, 256, 256), np.int16, 1),
    "atrium": ("la", _FULL, np.int16, 1),
    "float": ("la", _FULL, np.float32, 1),
    "wide": ("la", _TENFOLD, np.int16, 1),
    "fine": ("la", _TENFOLD, np.int16, 10 ** (1 / 3)),
}
USUAL = "stack", "atrium"


@dataclass
class Scan:
    name: str
    store: Path
    seed: int
    atrium: Path | None
    copies: int  # in a batch

    @property
    def chamber(self) -> str:
        return SCANS[self.name][0]

    @cached_property
    def folder(self) -> Path:
        """With cavity, wall and lge as .nii.gz."""
        if not (self.store / "lge.nii.gz").exists():
            self.store.mkdir(parents=True, exist_ok=True)
            self._write()
        return self.store

    @cached_property
    def prepared(self) -> PreparedCase:
        return self.result.prepared

    @cached_property
    def result(self) -> Result:
        masks = {role: self.folder / f"{role}.nii.gz" for role in ("cavity", "wall")}
        return segment(load_case(self.folder / "lge.nii.gz", self.chamber, **masks, find=False))

    def listed(self, folder: Path, count: int) -> Path:
        """A case list in `folder` that names this scan so many times."""
        folder.mkdir(exist_ok=True)
        files = f"{self.folder / 'lge.nii.gz'},{self.folder / 'cavity.nii.gz'}"
        rows = "".join(f"{case},{self.chamber},{files}\n" for case in range(count))
        (folder / "cases.csv").write_text(f"case,chamber,image,cavity\n{rows}")
        return folder / "cases.csv"

    def _write(self) -> None:
        _, shape, kind, zoom = SCANS[self.name]
        rng, (image, cavity) = np.random.default_rng(self.seed), self._heart(zoom)
        prepared = prepare(make_case(image, self.chamber, cavity=cavity, find=False))
        grid = Grid.from_spacing(shape, image.grid.spacing_mm)
        box = tuple(
            slice((full - own) // 2, (full + own) // 2) for full, own in zip(shape, image.grid.shape, strict=True)
        )
        for name, mask in {"cavity": prepared.cavity, "wall": prepared.wall}.items():
            voxels = np.zeros(shape, np.uint8)
            voxels[box][prepared.case.box] = mask
            write_image(Volume(voxels, grid), self.store / f"{name}.nii.gz")
        voxels, noise = np.empty(shape, kind), 0.15 * prepared.image[prepared.cavity].mean()
        for plane in voxels:
            plane[:] = rng.rayleigh(noise, plane.shape)
        voxels[box] = image.voxels + (rng.random(image.grid.shape) if kind == np.float32 else 0)
        write_image(Volume(voxels, grid), self.store / "lge.nii.gz")

    def _heart(self, zoom: float) -> tuple[Volume, Volume]:
        if self.atrium and self.chamber == "la":
            image, cavity = (read_image(self.atrium / f"{name}.nii.gz") for name in ("lge", "cavity"))
        else:
            phantom = make_phantom(self.chamber, self.seed)
            image, cavity = phantom.image, phantom.masks["cavity"]
        grey, share = (
            ndimage.zoom(voxels.astype(np.float32), zoom, order=1) for voxels in (image.voxels, cavity.voxels != 0)
        )
        grid = Grid.from_spacing(grey.shape, image.grid.spacing_mm / zoom)
        return Volume(np.rint(grey), grid), Volume(share > 0.5, grid)
