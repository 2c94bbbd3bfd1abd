import json

import numpy as np
import pytest
import SimpleITK as sitk

from helpers import moved, phantom, restored
from ScarSegLib import METHODS, InputError, Volume, find_consensus, read_image, save_consensus
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.cli import main
from ScarSegLib.formats.images import write_image
from ScarSegLib.study.staple import Rater

HEART = phantom("lv")
WALL, TRUTH = HEART.masks["wall"], HEART.truth
EMPTY = Volume(np.zeros_like(TRUTH.voxels), TRUTH.grid)


def raters(seed, count=5):
    rng = np.random.default_rng(seed)
    chances = [np.where(TRUTH.voxels, rng.uniform(0.6, 0.98), rng.uniform(0.005, 0.1)) for _ in range(count)]
    return [Volume(WALL.voxels & (rng.random(chance.shape) < chance), TRUTH.grid) for chance in chances]


@pytest.mark.parametrize("wall", [WALL, None])
@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_simpleitk_on_the_same_voxels(seed, wall):
    masks, rated = raters(seed, 3 + seed), WALL.voxels if wall else ~EMPTY.voxels
    peer = sitk.STAPLEImageFilter()
    images = [sitk.GetImageFromArray(mask.voxels[rated][None].astype(np.uint8)) for mask in masks]
    probability = sitk.GetArrayFromImage(peer.Execute(images))[0]
    consensus = find_consensus(masks, wall)
    assert np.array_equal(consensus.scar.voxels[rated], probability >= 0.9)
    assert [rater.sensitivity for rater in consensus.raters] == pytest.approx(peer.GetSensitivity(), abs=1e-4)
    assert [rater.specificity for rater in consensus.raters] == pytest.approx(peer.GetSpecificity(), abs=1e-4)


@pytest.mark.parametrize(
    ("masks", "expected", "last"),
    [
        ([TRUTH] * 3, TRUTH, Rater(1, 1)),
        ([EMPTY] * 3, EMPTY, Rater(None, 1)),
        ([TRUTH, TRUTH, EMPTY], TRUTH, Rater(0, 1)),
        ([WALL] * 2, WALL, Rater(1, None)),
    ],
)
def test_empty_and_identical_raters(masks, expected, last):
    consensus = find_consensus(masks, WALL)
    assert np.array_equal(consensus.scar.voxels, expected.voxels)
    assert vars(consensus.raters[-1]) == pytest.approx(vars(last))


def test_masks_on_other_grids_meet_by_position():
    first, second, third = raters(0, 3)
    consensus = find_consensus([first.trimmed(), second, restored(third.trimmed(), (2, 0, 1), (1,))], WALL.trimmed())
    assert np.array_equal(consensus.scar.voxels, find_consensus([first, second, third], WALL).scar.voxels)


@pytest.mark.parametrize(("shift_mm", "message"), [(150, "wholly outside the wall"), (5000, "lies far from")])
def test_another_patients_mask_is_refused(shift_mm, message):
    shift = np.eye(4)
    shift[0, 3] = shift_mm
    with pytest.raises(InputError, match=message):
        find_consensus([TRUTH, moved(TRUTH, shift)], WALL)


@pytest.mark.parametrize("name", ["agreed.nii.gz", "agreed.seg.nrrd"])
def test_the_command_writes_the_mask_and_the_raters_and_never_over_an_input(files, monkeypatch, capsys, name):
    monkeypatch.chdir(files)
    masks = [*raters(1, 3), EMPTY]
    for number, mask in enumerate(masks):
        write_image(mask, f"{number}.nrrd")
    words = ["consensus", "0.nrrd", "1.nrrd", "2.nrrd", "3.nrrd:1", "--wall", "wall.nii.gz", "--out"]
    assert main([*words, name]) == main([*words, name]) == 0
    expected = find_consensus(masks, WALL)
    assert np.array_equal(read_image(name).voxels, expected.scar.voxels)
    assert json.loads((files / f"{name}.json").read_text())["raters"] == list(map(vars, expected.raters))
    assert f"{expected.raters[0].sensitivity:.3f}" in capsys.readouterr().out
    assert main([*words, "0.nrrd"]) == main(["consensus", "0.nrrd", "--out", "one.nrrd"]) == 2
    assert np.array_equal(read_image("0.nrrd").voxels, masks[0].voxels)


@pytest.mark.parametrize("name", ["all.nii.gz", "all.nrrd", "all.mha", "all.seg.nrrd"])
@pytest.mark.parametrize("methods", [["auto", "fwhm", "kmeans"], list(METHODS)], ids=["three", "all"])
def test_a_consensus_file_names_every_method_that_went_into_it(tmp_path, name, methods):
    truth = phantom("lv").truth
    masks = [Volume(truth.voxels, truth.grid, made_by=frozenset([method])) for method in methods]
    save_consensus(find_consensus(masks), tmp_path / name)
    assert read_masks(tmp_path / name)[0].made_by == set(methods)
