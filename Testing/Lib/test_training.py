"""The networks in numpy and in PyTorch are the same, and the training code trains them."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import ndimage

from helpers import ROOT, phantom
from ScarSegLib import CHAMBERS, InputError, Volume
from ScarSegLib.anatomy.finder import find_anatomy
from ScarSegLib.anatomy.finder.networks import (
    NETWORKS,
    STACKS,
    VOLUMES,
    checked_model,
    normalised,
    shipped_weights,
)
from ScarSegLib.anatomy.finder.parts import POOLS
from ScarSegLib.numerics.unet import probabilities
from ScarSegLib.phantom.chest import random_chest
from ScarSegLib.training.chests import stored
from ScarSegLib.training.device import on_device
from ScarSegLib.training.fine_tuning import fine_tune
from ScarSegLib.training.simulated import simulated_batch
from ScarSegLib.training.unet import UNet

torch.set_num_threads(1)  # tests run side by side


@pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)
def test_numpy_gives_what_pytorch_gives(network):
    torch.manual_seed(0)
    unet, images = UNet(network), torch.randn(2, 3 if network.for_stacks else 16, 32, 48)
    with torch.no_grad():
        expected = unet(images).softmax(1)[0].movedim(0, -1).numpy()
        reloaded = UNet(network, unet.arrays())(images).softmax(1)[0].movedim(0, -1).numpy()
    found = probabilities(images[0].numpy(), unet.arrays())
    assert found == pytest.approx(reloaded, abs=1e-4)
    assert found == pytest.approx(expected, abs=0.01)  # the arrays are in half precision
    assert expected.std() > 0.01


def test_training_shows_a_network_what_finding_shows_it():
    grey = np.random.default_rng(0).normal(100, 10, (16, 32, 32)).astype(np.float32)
    known = (np.indices(grey.shape)[2] < 20).astype(np.float32)
    for network in STACKS, VOLUMES:
        batch = normalised(on_device(grey)[None], on_device(known)[None], network, on_device)
        assert batch[0].cpu().numpy() == pytest.approx(normalised(grey, known, network), abs=1e-3)


def test_simulated_scans_repeat_with_their_seed_and_fit_their_truth():
    chests = [stored(random_chest(3))]

    def batch(network):
        torch.manual_seed(0)
        return simulated_batch(np.random.default_rng(2), chests, network, 1)

    for network, chamber in (STACKS, "lv"), (VOLUMES, "la"):
        grey, known, parts = (tensor[0].cpu().numpy() for tensor in batch(network)[:3])
        assert np.array_equal(grey, batch(network).grey[0].cpu().numpy())
        found = probabilities(normalised(grey, known, network), shipped_weights(network))[..., POOLS[chamber]].sum(-1)
        blocks = tuple(slice(None, None, size) for size in network.block)
        found, true = (found > 0.5) & (known[blocks] > 0), (np.isin(parts, POOLS[chamber]) & (known > 0))[blocks]
        assert 2 * (found & true).sum() / (found.sum() + true.sum()) > 0.7


def test_the_command_makes_weights_like_those_shipped(tmp_path):
    options = ["stacks", "--out", tmp_path, "--steps", "2", "--chests", "1", "--jobs", "1"]
    subprocess.run([sys.executable, "-m", "ScarSegLib.training", *options], cwd=ROOT, check=True, timeout=300)
    made = dict(np.load(tmp_path / "stacks.npz", allow_pickle=False))
    assert checked_model(made, STACKS) is made


def test_fine_tuning_learns_a_centres_way_of_drawing():
    heart, chamber = phantom("lv"), CHAMBERS["lv"]
    cavity, wall = heart.masks["cavity"], heart.masks["wall"]
    wider = ndimage.binary_dilation(cavity.voxels, np.ones((1, 5, 5)))
    case = heart.image, Volume(wider, cavity.grid), Volume(wall.voxels & ~wider, wall.grid)
    model = fine_tune([case], chamber, steps=25)
    before, after = (find_anatomy(phantom("lv", 1).image, chamber, model=one).cavity for one in (None, model))
    assert after.voxels.sum() > 1.08 * before.voxels.sum()
    with pytest.raises(InputError, match="3D scans"):
        find_anatomy(phantom("la").image, chamber, model=model)


def test_fine_tuning_refuses_cases_that_it_cannot_learn_from():
    stack, volume = ((phantom(key).image, phantom(key).masks["cavity"], None) for key in ("lv", "rv"))
    for cases, cause in ([], "no case"), ([stack, volume], "both"), ([(stack[0], Volume.empty(), None)], "no voxel"):
        with pytest.raises(InputError, match=cause):
            fine_tune(cases, CHAMBERS["lv"], steps=1)
