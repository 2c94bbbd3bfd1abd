import pytest

from ScarSegLib.case.naming import suggest_chamber, suggest_roles

WHOLE_HEART = ["heart_myocardium", "heart_atrium_left", "heart_ventricle_left", "heart_ventricle_right", "aorta"]


@pytest.mark.parametrize(
    ("names", "chamber", "roles"),
    [
        (["LA endo", "LA wall", "LAA", "LSPV", "Mitral valve"], "la", ["cavity", "wall", *["exclude"] * 3]),
        (["LeftAtrium", "Left atrial appendage", "Lateral marker"], "la", ["cavity", "exclude", None]),
        (["RV", "Scar"], "rv", ["cavity", None]),
        (["LV cavity", "Myocardium", "Infarct", "No-reflow"], "lv", ["cavity", "wall", "wall", "wall"]),
        (["Blood pool", "Wall"], None, ["cavity", "wall"]),
        (["Segment_1", "Segment_2"], None, [None, None]),
        (["LV endo", "LV endo (copy)", "LV epi"], "lv", [None, None, None]),
        (["LV endo", "LV epi"], "lv", ["cavity", "wall"]),
        (["LV endo", "LV epi", "LV myo"], "lv", ["cavity", None, "wall"]),
        (["LA", "LUPV", "RLPV"], "la", ["cavity", "exclude", "exclude"]),
        (["Right atrium"], None, [None]),
    ],
)
def test_plain_names_are_recognised_and_others_are_not(names, chamber, roles):
    segments = dict(enumerate(names))
    assert suggest_chamber(segments) == chamber
    assert [suggest_roles(segments, chamber).get(key) for key in segments] == roles


@pytest.mark.parametrize(
    ("chamber", "roles"),
    [("la", {1: "cavity"}), ("rv", {3: "cavity"}), ("lv", {0: "wall", 2: "cavity"})],
)
def test_in_a_whole_heart_the_chamber_decides(chamber, roles):
    segments = dict(enumerate(WHOLE_HEART))
    assert suggest_chamber(segments) is None
    assert suggest_roles(segments, chamber) == {**roles, 4: "exclude"}
