"""Work on files: whole `scarseg` processes against the scripts in peers.py, and reading DICOM."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scans import Scan
from table import Row
from timing import Clock, Cost

from ScarSegLib import read_image

_PEERS = Path(__file__).with_name("peers.py")


def _segment(scan: Scan, clock: Clock, *options: str) -> Cost:
    inputs = "lge.nii.gz", "--chamber", scan.chamber, "--cavity", "cavity.nii.gz", "--no-find"
    return clock.scarseg(scan.folder, "segment", *inputs, *options)


def _peer(scan: Scan, clock: Clock, job: str, *inputs: str) -> Cost:
    return clock.process(scan.folder, _PEERS, job, *(f"{name}.nii.gz" for name in (*inputs, "peer")))


def segment_kmeans(scan: Scan, clock: Clock) -> Iterator[Row]:
    ours = _segment(scan, clock, "--wall", "wall.nii.gz", "--method", "kmeans")
    theirs = _peer(scan, clock, "kmeans", "lge", "cavity", "wall")
    same = np.array_equal(*(read_image(scan.folder / name).voxels for name in ("out/made/scar.nii.gz", "peer.nii.gz")))
    yield Row("`segment --method kmeans`", ours, "a script", theirs, 2, "same voxels" if same else "", same, memory=0.5)


def segment_auto(scan: Scan, clock: Clock) -> Iterator[Row]:
    yield Row("`segment`", _segment(scan, clock), "read and write", _peer(scan, clock, "copy", "lge", "cavity"), 0.5)


def segment_found(scan: Scan, clock: Clock) -> Iterator[Row]:
    ours = clock.scarseg(scan.folder, "segment", "lge.nii.gz", "--chamber", scan.chamber)
    theirs = _peer(scan, clock, f"find-{scan.chamber}", "lge")
    found, peers = (read_image(scan.folder / name).voxels == 1 for name in ("out/made/anatomy.nii.gz", "peer.nii.gz"))
    share = np.sum(found & peers) / np.sum(found | peers)
    yield Row(
        "`segment` without masks", ours, "finding alone in PyTorch", theirs, 2, f"{share:.2%} of the pool", share > 0.99
    )


def batch(scan: Scan, clock: Clock) -> Iterator[Row]:
    cases, costs, tables = scan.listed(scan.folder / "batch", scan.copies), [], set()
    for cores in 1, 2:
        costs.append(clock.on_cores(cores, "batch", cases))
        tables.add((cases.parent / "out/made/results.csv").read_bytes())
    same = len(tables) == 1
    yield Row(
        f"`batch` of {scan.copies} on two cores", costs[1], "one", costs[0], 1.8, "same table" if same else "", same
    )


def report(scan: Scan, clock: Clock) -> Iterator[Row]:
    yield Row("`segment --report`", _segment(scan, clock, "--report"))


def dicom(scan: Scan, clock: Clock) -> Iterator[Row]:
    import SimpleITK as sitk

    import dicom_writer

    folder = scan.folder / "dicom"
    if not folder.exists():
        dicom_writer.save(dicom_writer.slices(read_image(scan.folder / "lge.nii.gz")), folder)
    ours, found = clock.call(lambda: read_image(folder))
    theirs, image = clock.call(lambda: sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(folder))))
    same = np.array_equal(found.voxels, sitk.GetArrayViewFromImage(image))
    yield Row("Reading DICOM", ours, "SimpleITK", theirs, None, "same voxels" if same else "", same)


ON_EVERY_SCAN = segment_kmeans, segment_auto
ON_USUAL_SCANS = segment_found, batch, report, dicom
