import dataclasses

import numpy as np
import pytest

from hearts import GRIDS, shape, stored_otherwise
from ScarSegLib.case.landmarks import Landmark
from ScarSegLib.measures.lesions import lesion_table

STACK = shape("thick slices")


def two_lesions(form, **points):
    """Half and a twelfth of the wall's basal 32 mm."""
    heart = form.heart((form.sector(0, 180) | form.sector(240, 270)) & (form.height_mm < 32))
    return dataclasses.replace(heart, landmarks=(*heart.landmarks, *map(Landmark, points, points.values())))


@pytest.mark.parametrize("kind", GRIDS)
def test_lesions_are_listed_by_size_and_touching_sites_share_one(kind):
    form = shape(kind)
    heart = two_lesions(form, Patch=form.point(30, 16, 28), Outflow=form.point(90, 16, 28))
    table, twelfth_ml = lesion_table(heart), heart.volume_ml(heart.wall & (form.height_mm < 32)) / 12
    assert [lesion.volume_ml for lesion in table.lesions] == pytest.approx([6 * twelfth_ml, twelfth_ml], rel=0.04)
    assert [lesion.site for lesion in table.lesions] == ["Outflow + Patch", None]
    assert table.sites_ml == pytest.approx({"Outflow": 4 * twelfth_ml, "Patch": 2 * twelfth_ml}, rel=0.03)
    assert table.unlabelled_ml == table.lesions[1].volume_ml
    for lesion, degrees in zip(table.lesions, (90, 255), strict=True):
        assert np.linalg.norm(lesion.position_mm - form.point(degrees, 16, 26)) < 6
    assert lesion_table(stored_otherwise(heart)) == table


def test_one_site_sums_its_lesions_however_it_is_typed():
    heart = two_lesions(STACK, **{"Septal patch": STACK.point(90, 16), " septal  Patch": STACK.point(255, 16)})
    table = lesion_table(heart)
    assert table.sites_ml == pytest.approx({"Septal patch": heart.volume_ml(heart.scar)})
    assert (table.unlabelled_ml, table.notes) == (0, ())


def test_a_point_names_a_lesion_only_from_nearby():
    table = lesion_table(two_lesions(STACK, Near=STACK.point(255, 35.5, 28), Far=STACK.point(90, 40, 28)))
    assert [lesion.site for lesion in table.lesions] == [None, "Near"]
    assert len(table.notes) == 1 and "'Far'" in table.notes[0]


def test_no_scar_is_an_empty_table():
    record = lesion_table(STACK.heart()).record()
    assert (record["lesions"], record["lesion_count"], record["unlabelled_ml"]) == ([], 0, 0)
