"""Prints the figures of docs/finding-the-heart.md: python Testing/Benchmarks/finding.py [FOLDER_OF_REAL_SCANS]"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
import torch
from scipy import ndimage

from ScarSegLib import CHAMBERS, Grid, InputError, Volume, read_image
from ScarSegLib.anatomy.finder import find_anatomy
from ScarSegLib.anatomy.finder.networks import NETWORKS, shipped_weights
from ScarSegLib.image.arrays import bounding_box
from ScarSegLib.image.grid import EVERYWHERE
from ScarSegLib.numerics.unet import probabilities
from ScarSegLib.phantom import make_chest_phantom
from ScarSegLib.training.fine_tuning import fine_tune
from ScarSegLib.training.simulated import SHAPES
from ScarSegLib.training.unet import UNet

SEEDS = range(100, 110)  # not used while choosing any constant


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def real_cases(folder, held_back):
    """Each as scan, blood pool and wall. Every third, by name, played no part in designing the simulator."""
    with (folder / "cases.csv").open(newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["case"])
    for index, listed in enumerate(rows):
        if (index % 3 == 2) == held_back:
            scan, labels = (read_image(folder / listed[key].removesuffix(":1")) for key in ("image", "cavity"))
            grey, labels = scan.voxels[EVERYWHERE], labels.voxels[EVERYWHERE]
            masks = [labels == 1, labels > 1] if "wall" in listed else [labels > 0, None]
            grid = scan.grid
            if "wall" in listed:
                grey, *masks = cut_and_turned(np.random.default_rng(index), grey, *masks)
                grid = Grid.from_spacing(grey.shape, grid.spacing_mm)
            yield [None if voxels is None else Volume(voxels, grid) for voxels in (grey, *masks)]


def cut_and_turned(rng, grey, pool, wall):
    """EMIDEC has the heart in the middle of every image."""
    degrees = rng.uniform(0, 360)
    padding, grey, pool, wall = (
        ndimage.rotate(voxels.astype(np.float32), degrees, (1, 2), order=1) for voxels in (grey != 0, grey, pool, wall)
    )
    sides = bounding_box(wall > 0.5)[1:]
    box = (..., *(slice(max(side.start - rng.integers(10, 90), 0), side.stop + rng.integers(10, 90)) for side in sides))
    return (grey * (padding > 0.99))[box], pool[box] > 0.5, (wall[box] >= 0.5) & (pool[box] <= 0.5)


def dice(found, true):
    voxels = found.sampled_on(true.grid)
    return 2 * np.count_nonzero(voxels & true.voxels) / (np.count_nonzero(voxels) + np.count_nonzero(true.voxels))


def accuracy_row(title, chamber, cases, model=None):
    """A refused scan is counted, and left out of the means."""
    pools, walls, refused = [], [], 0
    for scan, cavity, wall in cases:
        try:
            found = find_anatomy(scan, CHAMBERS[chamber], model=model)
        except InputError:
            refused += 1
            continue
        pools.append(dice(found.cavity, cavity))
        walls += [dice(found.wall, wall)] if found.wall else []
    cells = (f"{np.mean(scores):.3f} ({min(scores):.2f})" if scores else "" for scores in (pools, walls))
    row(title, str(len(pools) + refused), str(refused), *cells)


def speed_row(network):
    """The two take turns, so that both meet the same load."""
    image = np.random.default_rng(0).standard_normal(SHAPES[network][-1], np.float32)
    weights = shipped_weights(network)
    unet = UNet(network, weights).to(memory_format=torch.channels_last_3d)
    runs = lambda: probabilities(image, weights), lambda: unet(torch.from_numpy(image)[None]).softmax(1)
    seconds = np.zeros((7, 2))
    with torch.inference_mode():
        for turn, which in np.ndindex(seconds.shape):
            time.sleep(0.3)  # the other's threads go on spinning for a moment
            started = time.perf_counter()
            runs[which]()
            seconds[turn, which] = time.perf_counter() - started
    ours, theirs = seconds.min(axis=0)
    row(network.name, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", help="with emidec and utah2018 in it")
    parser.add_argument("--fine-tune", action="store_true", help="on two thirds, to be scored on the last")
    options = parser.parse_args()
    row("Scans", "Cases", "Refused", "Blood pool, mean Dice (worst)", "Wall")
    for key, name in {"lv": "emidec", "la": "utah2018"}.items() if options.data else ():
        design, held_back = (list(real_cases(options.data / name, held)) for held in (False, True))
        accuracy_row(f"{name}, looked at", key, design)
        accuracy_row(f"{name}, held back", key, held_back)
        if options.fine_tune:
            started = time.perf_counter()
            model = fine_tune(design, CHAMBERS[key])
            accuracy_row(
                f"{name}, held back, fine-tuned in {time.perf_counter() - started:.0f} s", key, held_back, model
            )
    for key, chamber in CHAMBERS.items():
        hearts = (make_chest_phantom(key, seed) for seed in SEEDS)
        cases = ((heart.image, heart.masks["cavity"], heart.masks["wall"]) for heart in hearts)
        accuracy_row(f"{chamber.title}, phantoms", key, cases)
    row("Network", "numpy, s", "PyTorch, s", "Ratio")
    for network in NETWORKS.values():
        speed_row(network)


if __name__ == "__main__":
    main()
