"""What a case's folder holds is used only for the input that it was made from, and what is missing is redone."""

import shutil

import numpy as np
import pytest

from helpers import dice, moved, phantom, restored, rigid
from ScarSegLib import (
    Analysis,
    Extras,
    InputError,
    ReadingList,
    Volume,
    make_case,
    read_case_list,
    read_image,
    run_batch,
)
from ScarSegLib.case.identity import fingerprint
from ScarSegLib.formats.images import write_image
from ScarSegLib.reading.opening import ready_to_read, stored_review
from ScarSegLib.reading.review_file import save_review
from ScarSegLib.scar.segments import SCAR

SHIFT = np.eye(4) + 10 * np.eye(4, k=3)
REPORTED = Analysis("fwhm", extras=Extras(report=True))


@pytest.fixture
def batch(cohort, tmp_path):
    cases = read_case_list(shutil.copytree(cohort, tmp_path / "in") / "cases.csv")[:1]
    run_batch(cases, tmp_path / "out", REPORTED)
    return cases, tmp_path / "out"


def opened(folder, reader="Ada"):
    """As the panel opens the first case, with `auto` chosen."""
    reading_list = ReadingList(folder, reader)
    first = reading_list.items[0]
    scan, review = read_image(first.case.image), stored_review(reading_list, first)
    review.tie_to(scan)
    return ready_to_read(review, first, scan, Analysis()), first.path


def change_files(folder, change):
    for path in folder.glob("*.nii.gz"):
        write_image(change(read_image(path)), path)


@pytest.mark.parametrize(
    "change",
    [
        lambda volume: moved(volume, SHIFT),
        lambda volume: Volume(np.roll(volume.voxels, 6, axis=2), volume.grid),
        lambda volume: Volume(volume.voxels[:, ::-1].copy(), volume.grid),
    ],
    ids=["origin", "rolled", "mirrored"],
)
def test_a_batchs_scar_is_not_shown_on_a_scan_that_has_moved(batch, change):
    (case,), out = batch
    assert opened(out)[0].scar.method == "fwhm"
    change_files(case.image.parent, change)
    scar, truth = opened(out)[0].scar, read_image(case.image.with_name("truth.nii.gz"))
    assert scar.method == "auto"
    assert dice(scar.masks[SCAR].sampled_on(truth.grid), truth.voxels) > 0.85


def test_a_review_is_not_shown_on_a_scan_that_has_moved(batch):
    (case,), out = batch
    save_review(*opened(out), None)
    assert opened(out)[0].scar.method == "fwhm"
    change_files(case.image.parent, lambda volume: moved(volume, SHIFT))
    with pytest.raises(InputError, match="has moved"):
        opened(out)


def test_nor_is_what_an_earlier_release_stored(stored):
    folder, _ = stored
    before = opened(folder / "batch")[0].scar.masks[SCAR]
    change_files(folder, lambda volume: moved(volume, SHIFT))
    after = opened(folder / "batch")[0].scar.masks[SCAR]
    assert after.grid.centre_mm - before.grid.centre_mm == pytest.approx([10, 0, 0], abs=2)
    with pytest.raises(InputError, match="has moved"):
        opened(folder / "batch", "A")


@pytest.mark.parametrize("seed", range(3))
def test_a_fingerprint_outlasts_a_new_axis_order_and_only_one_outlasts_a_move(seed):
    heart, rng = phantom("lv"), np.random.default_rng(seed)
    order, flips = rng.permutation(3), np.flatnonzero(rng.random(3) < 0.5)
    first, stored_anew, elsewhere = (
        make_case(change(heart.image), "lv", **{role: change(mask) for role, mask in heart.masks.items()})
        for change in (lambda same: same, lambda one: restored(one, order, flips), lambda one: moved(one, rigid(seed)))
    )
    assert first.fingerprint == stored_anew.fingerprint != elsewhere.fingerprint
    assert len({fingerprint(case.crop, case.anatomy) for case in (first, stored_anew, elsewhere)}) == 1


@pytest.mark.parametrize("name", ["report.html", "scar.nii.gz", "scar.seg.nrrd", "wall.seg.nrrd"])
def test_a_case_opens_without_any_one_of_its_files_and_a_rerun_brings_it_back(batch, name):
    cases, out = batch
    whole = opened(out)[0].scar
    (out / "0" / name).unlink()
    assert opened(out)[0].scar.record() == whole.record()
    assert run_batch(cases, out, REPORTED).rows[0]["status"] == "ok"
    assert (out / "0" / name).exists()


@pytest.mark.parametrize("left", [lambda _: b"", lambda text: text[:500], lambda text: bytes(len(text))])
def test_a_record_that_was_cut_short_is_redone_and_an_edited_mask_is_kept(batch, left):
    cases, out = batch
    record, mask = out / "0" / "result.json", out / "0" / "scar.nii.gz"
    whole = record.read_bytes()
    record.write_bytes(left(whole))
    write_image(phantom("lv").truth, mask)
    edited = mask.read_bytes()
    assert ReadingList(out, "Ada").statuses()[0] == "new"
    assert run_batch(cases, out, REPORTED).rows[0]["status"] == "ok"
    assert record.read_bytes() == whole
    assert [path.read_bytes() for path in out.glob("0/earlier-*/*")] == [edited]


def test_someone_elses_result_json_is_left_alone(batch):
    cases, out = batch
    (out / "0" / "result.json").write_text('{"mine": 1}')
    assert "not ScarSeg's" in run_batch(cases, out, REPORTED).rows[0]["message"]
    assert (out / "0" / "result.json").read_text() == '{"mine": 1}'
