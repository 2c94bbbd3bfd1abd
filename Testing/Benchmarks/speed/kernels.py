"""The numeric routines against the best library for each, on the same cropped voxels."""

from collections.abc import Iterator

import numpy as np
from scans import Scan
from scipy import ndimage
from table import Row
from timing import Clock

from ScarSegLib import METHODS, examine, segment
from ScarSegLib.image.arrays import bounding_box, filled
from ScarSegLib.measures.surface import map_surface
from ScarSegLib.methods import class_mixtures, gmm, grabcut
from ScarSegLib.methods.levels import LEVELS, level_image, normalised
from ScarSegLib.numerics.growcut import grow_cut
from ScarSegLib.numerics.haralick import GREY_LEVELS, TEXTURES, texture_maps
from ScarSegLib.numerics.lloyd import cluster_intensities
from ScarSegLib.numerics.mincut import best_choice
from ScarSegLib.report.case import case_page
from ScarSegLib.study import staple as voting

_WINDOW, _WINDOWS_TIMED = 11, 1000


def _same(ours: np.ndarray, theirs: np.ndarray, least: float = 1) -> tuple[str, bool]:
    share = float(np.mean(ours == theirs))
    return "same voxels" if share == 1 else f"{np.floor(share * 1e4) / 100:g} % of voxels", share >= least


def kmeans(scan: Scan, clock: Clock) -> Iterator[Row]:
    from sklearn.cluster import KMeans

    values = scan.prepared.image[scan.prepared.wall | scan.prepared.cavity]

    def peer() -> np.ndarray:
        start = values.min() + np.ptp(values) * (np.arange(4)[:, None] + 0.5) / 4
        model = KMeans(4, init=start, n_init=1, tol=0).fit(values[:, None].astype(float))  # its sums drift in 32 bits
        return model.labels_ == model.cluster_centers_.argmax()

    ours, found = clock.call(lambda: values > cluster_intensities(values, 4)[-2:].mean())
    theirs, expected = clock.call(peer)
    yield Row("k-means", ours, "scikit-learn", theirs, 10, *_same(found, expected, 0.999))


def mixtures(scan: Scan, clock: Clock) -> Iterator[Row]:
    """The peer gets our floor on the variance, or it gains likelihood by collapsing onto single grey levels.

    It stops at its default tolerance, even where that leaves it less likely than ours.
    """
    from sklearn.mixture import GaussianMixture

    prepared, scar, trainer = scan.prepared, scan.result.cropped_scar, class_mixtures.TRAINER
    classes = [normalised(prepared)[prepared.region & mask] for mask in (~scar, scar)]

    def peer(values: np.ndarray) -> GaussianMixture:
        return GaussianMixture(11, reg_covar=class_mixtures.LEAST_VARIANCE, random_state=0).fit(values[:, None])

    ours, data = clock.call(lambda: trainer.fit([trainer.summarise(prepared, scar)], trainer.parameters()))
    theirs, models = clock.call(lambda: list(map(peer, classes)))
    fitted = class_mixtures.ClassMixtures.of_data(data)
    gain = sum(
        own.log_density(values[None]).sum() - model.score_samples(values[:, None]).sum()
        for own, model, values in zip((fitted.other, fitted.scar), models, classes, strict=True)
    ) / sum(map(len, classes))
    yield Row("Mixtures", ours, "scikit-learn", theirs, 20, f"log-likelihood {gain:+.3f} a voxel", gain > -0.01)


def staple(scan: Scan, clock: Clock) -> Iterator[Row]:
    import SimpleITK as sitk

    scar, rng = scan.result.cropped_scar, np.random.default_rng(scan.seed)
    blurred = ndimage.gaussian_filter(scar.astype(np.float32), 1)
    raters = [blurred * rng.uniform(0.5, 1.5, scar.shape) > cut for cut in (0.2, 0.25, 0.3, 0.35, 0.4)]
    images = [sitk.GetImageFromArray(mask.view(np.uint8)) for mask in raters]
    ours, (found, _) = clock.call(lambda: voting.staple(raters, scar.size))
    theirs, image = clock.call(lambda: sitk.STAPLE(images))
    same = _same(found > voting.CUT, sitk.GetArrayFromImage(image) > voting.CUT)
    yield Row("STAPLE, 5 raters", ours, "SimpleITK", theirs, 10, *same)


def haralick(scan: Scan, clock: Clock) -> Iterator[Row]:
    """The 13 textures that both have. The peer runs on a sample of the windows, and its time is scaled to all."""
    from mahotas.features import texture

    mask = scan.prepared.wall | scan.prepared.cavity
    grey = (normalised(scan.prepared) * GREY_LEVELS).clip(0, GREY_LEVELS - 1).astype(np.int8)
    sample = np.random.default_rng(scan.seed).choice(np.argwhere(ndimage.binary_erosion(mask)), _WINDOWS_TIMED)
    padded = np.pad(np.where(mask, grey + 1, 0).astype(np.uint8), [(0, 0), *[(_WINDOW // 2,) * 2] * 2])
    matrix = np.empty((GREY_LEVELS + 1,) * 2, np.int32)

    def peer(z: int, y: int, x: int) -> np.ndarray:
        patch = padded[z, y : y + _WINDOW, x : x + _WINDOW]
        pooled = sum(texture.cooccurence(patch, direction, matrix)[1:, 1:].copy() for direction in range(4))
        return texture.haralick_features([pooled], use_x_minus_y_variance=True)[0]

    ours, maps = clock.call(lambda: texture_maps(grey, mask, _WINDOW, TEXTURES[:13]))
    theirs, expected = clock.call(lambda: np.array([peer(*voxel) for voxel in sample]))
    error = np.abs(maps[(slice(None), *sample.T)].T - expected).max()
    theirs = theirs.times(int(mask.sum()) / len(sample))
    yield Row("Haralick maps", ours, "mahotas, scaled", theirs, 50, f"within {error:.0e}", error < 1e-3)


def growcut(scan: Scan, clock: Clock) -> Iterator[Row]:
    """Slicer adds up the steps along a path where the published rule multiplies them, so a few voxels differ."""
    import slicer
    import vtk
    from vtkmodules.util import numpy_support

    prepared, parameters = scan.prepared, gmm.GmmParameters(confidence=0.9)
    sure, levels, posterior = gmm.classify(prepared, parameters)
    seeds = np.select([sure.scar, prepared.region & (1 - posterior <= parameters.confidence)[levels]], [1, 0], -1)
    image = LEVELS[levels]
    inputs = [vtk.vtkImageData(), vtk.vtkImageData()]
    for data, voxels in zip(inputs, (levels, seeds % 3), strict=True):
        data.SetDimensions(voxels.shape[::-1])
        data.GetPointData().SetScalars(numpy_support.numpy_to_vtk(voxels.astype(np.int16).ravel(), deep=True))

    def peer() -> np.ndarray:
        grower = slicer.vtkImageGrowCutSegment()
        grower.SetIntensityVolume(inputs[0])
        grower.SetSeedLabelVolume(inputs[1])
        grower.Update()
        return numpy_support.vtk_to_numpy(grower.GetOutput().GetPointData().GetScalars()).reshape(seeds.shape) == 1

    (ours, found), (theirs, expected) = clock.call(lambda: grow_cut(image, seeds)), clock.call(peer)
    yield Row("GrowCut", ours, "Slicer", theirs, 2, *_same(found[seeds == 0], expected[seeds == 0], 0.9))


def graphcut(scan: Scan, clock: Clock) -> Iterator[Row]:
    """GrabCut's first round. Both weigh the edges, build their graph and cut it."""
    import maxflow

    prepared, parameters = scan.prepared, grabcut.GrabCutParameters()
    levels = level_image(prepared)
    fitted, _ = class_mixtures.mixtures_for(prepared, levels, parameters)
    other, scar = (mixture.component_logs(LEVELS[None]).max(axis=0) for mixture in (fitted.other, fitted.scar))
    box = bounding_box(prepared.region)
    region, grey, own = prepared.region[box], levels[box], levels[prepared.region]

    def peer() -> np.ndarray:
        graph = maxflow.GraphFloat(region.size, 3 * region.size)
        nodes = graph.add_grid_nodes(region.shape)
        sides = [((slice(None),) * axis + (slice(-1),), (slice(None),) * axis + (slice(1, None),)) for axis in range(3)]
        pairs = [(nodes[low][both], nodes[high][both]) for low, high in sides for both in [region[low] & region[high]]]
        squares = [(grey.ravel()[first] - grey.ravel()[second]) ** 2 for first, second in pairs]
        beta = 1 / (2 * np.concatenate(squares).mean())
        for (first, second), square, step_mm in zip(pairs, squares, prepared.spacing_mm, strict=True):
            weights = parameters.gamma * prepared.spacing_mm.min() / step_mm * np.exp(-beta * square)
            graph.add_edges(first, second, weights, weights)
        gains = filled(region, (scar - other)[own])
        graph.add_grid_tedges(nodes, (-gains).clip(0), gains.clip(0))
        graph.maxflow()
        return graph.get_grid_segments(nodes)[region]

    ours, found = clock.call(
        lambda: best_choice((scar - other)[own], grabcut.contrast_edges(prepared, own, parameters.gamma))
    )
    theirs, expected = clock.call(peer)
    yield Row("Graph cut", ours, "PyMaxflow", theirs, 2, *_same(found, expected, 0.9999))


def methods(scan: Scan, clock: Clock) -> Iterator[Row]:
    for name, method in METHODS.items():
        if not method.needs_model:
            yield Row(f"Method `{name}`", clock.call(lambda name=name: segment(scan.prepared.case, name))[0])


def findings(scan: Scan, clock: Clock) -> Iterator[Row]:
    heart, record = scan.result.heart, scan.result.now
    yield Row("Surface map", clock.call(lambda: map_surface(heart))[0])
    cost, found = clock.call(lambda: examine(heart))
    yield Row("All findings", cost)
    yield Row("Report page", clock.call(lambda: case_page("", record, heart, found))[0])


ON_EVERY_SCAN = kmeans, mixtures, staple, haralick, growcut, graphcut
ON_USUAL_SCANS = methods, findings
