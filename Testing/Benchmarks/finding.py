"""Prints the figures of docs/finding-the-heart.md: python Testing/Benchmarks/finding.py FOLDER_OF_REAL_SCANS"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
import torch
from other_ventricles import row
from ventricle_forms import emidec, scan_alone

from ScarSegLib import CHAMBERS, NotAssessable, Volume, make_case, make_chest_phantom, read_image, segment
from ScarSegLib.anatomy.finder.model import AnatomyModel
from ScarSegLib.anatomy.finder.networks import NETWORKS, network_for, shipped_weights
from ScarSegLib.numerics.unet import probabilities
from ScarSegLib.training.fine_tuning import fine_tune
from ScarSegLib.training.simulated import SHAPES
from ScarSegLib.training.unet import UNet

SEEDS = range(100, 110)  # not used while choosing any constant


def ventricles(data, set_aside):
    """Each as its scan, blood pool, wall and scar."""
    for index, heart in enumerate(emidec(data, set_aside)):
        heart = scan_alone(heart, np.random.default_rng(index))
        yield [Volume(one, heart.grid) for one in (heart.grey, heart.labels == 1, heart.labels > 1, heart.labels > 2)]


def atria(data, set_aside):
    with (data / "utah2018" / "cases.csv").open(newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["case"])
    for index, listed in enumerate(rows):
        if (index % 3 == 2) == set_aside:
            scan, pool = (read_image(data / "utah2018" / listed[key]) for key in ("image", "cavity"))
            yield scan, Volume(pool.voxels[:] > 0, pool.grid), None, None


def phantoms(chamber):
    for seed in SEEDS:
        heart = make_chest_phantom(chamber, seed)
        yield heart.image, heart.masks["cavity"], heart.masks["wall"], heart.truth


def dice(found, true):
    voxels = found.sampled_on(true.grid) != 0
    return 2 * np.count_nonzero(voxels & true.voxels) / (np.count_nonzero(voxels) + np.count_nonzero(true.voxels))


def accuracy_row(title, chamber, cases, model=None):
    """Without scar labels, the burden is compared with that from the expert's blood pool."""
    pools, walls, scars, errors, healthy, unfound, unassessed = [], [], [], [], [], 0, 0
    for scan, cavity, wall, truth in cases:
        try:
            case = make_case(scan, chamber, anatomy_model=model)
        except NotAssessable:
            unfound += 1
            continue
        pools.append(dice(Volume(case.cavity, case.grid), cavity))
        walls += [] if case.wall is None else [dice(Volume(case.wall, case.grid), wall)]
        result = segment(case)
        other = None if truth else segment(make_case(scan, chamber, cavity=cavity))
        if result.now.message or (other and other.now.message):
            unassessed += 1
            continue
        percent = other.burden.scar_percent if other else 100 * truth.voxels.sum() / wall.voxels.sum()
        errors.append(abs(result.burden.scar_percent - percent))
        if truth and percent:
            scars.append(dice(result.scar, truth))
        elif truth:
            healthy.append(result.burden.scar_percent < 1)
    means = [f"{np.mean(one):.3f}" if one else "" for one in (pools, walls, scars)]
    clean = f"{sum(healthy)} of {len(healthy)}" if healthy else ""
    counts = len(pools) + unfound, unfound, unassessed
    row(title, *counts, means[0], f"{min(pools):.2f}", *means[1:], f"{np.mean(errors):.1f}", clean)


def tuned_model(chamber, cases):
    weights = fine_tune([case[:3] for case in cases], CHAMBERS[chamber])
    return AnatomyModel.of(chamber, [], network_for(cases[0][0].grid, CHAMBERS[chamber]).name, weights)


def speed_row(network):
    """The two take turns, so that both meet the same load."""
    image = np.random.default_rng(0).standard_normal(SHAPES[network][-1], np.float32)
    weights, tensor = shipped_weights(network), torch.from_numpy(image)[None]
    unet = UNet(network, weights).to(memory_format=torch.channels_last_3d)
    runs = lambda: probabilities(image, weights), lambda: unet(tensor).softmax(1)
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
    parser.add_argument("data", type=Path, help="with emidec and utah2018 in it")
    parser.add_argument("--fine-tune", action="store_true", help="on two thirds, to be scored on the last")
    options = parser.parse_args()
    titles = "Blood pool", "Worst pool", "Wall", "Scar", "Burden error", "Healthy under 1 %"
    row("Scans", "Cases", "Not found", "Not assessable", *titles)
    for chamber, cases in ("lv", ventricles), ("la", atria):
        name, (design, set_aside) = cases.__name__, (list(cases(options.data, aside)) for aside in (False, True))
        accuracy_row(f"Real {name}, looked at", chamber, design)
        accuracy_row(f"Real {name}, set aside", chamber, set_aside)
        if options.fine_tune:
            started, model = time.perf_counter(), tuned_model(chamber, design)
            accuracy_row(f"The same, fine-tuned in {time.perf_counter() - started:.0f} s", chamber, set_aside, model)
    for key, chamber in CHAMBERS.items():
        accuracy_row(f"{chamber.title}, phantoms", key, phantoms(key))
    row("Network", "numpy, s", "PyTorch, s", "Ratio")
    for network in NETWORKS.values():
        speed_row(network)


if __name__ == "__main__":
    main()
