import json

import numpy as np
import pytest

from helpers import phantom
from ScarSegLib import InputError, Landmark, make_case
from ScarSegLib.formats.markups import read_points

FCSV = "# CoordinateSystem = RAS\n1,1,2,3,0,0,0,1,1,1,0,LSPV,,,2,0\n2,0,0,0,0,0,0,1,1,1,0,LCPV,,,0,0\n"


def listed(**fields):
    points = [{"label": "LSPV", "position": [-1, -2, 3], **fields}, {"label": "LCPV", "positionStatus": "undefined"}]
    return json.dumps({"markups": [{"controlPoints": points}]})


def read(folder, text, encoding="utf-8"):
    path = folder / ("points.fcsv" if text.startswith("#") else "points.mrk.json")
    path.write_bytes(text.encode(encoding))
    return [(label, point_mm.tolist()) for label, point_mm in read_points(path)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FCSV, "utf-8"),
        (FCSV.replace("\n", "\r\n"), "utf-16"),
        (FCSV.split(",,,")[0] + ",é,\n", "cp1252"),
        *((listed(positionStatus=word), "utf-8-sig") for word in ("Defined", " defined ", "defined.", "\uff44efined")),
        (listed(position=[-1000, -2000, 3000]).replace("[{", '[{"coordinateUnits": "um", ', 1), "utf-8"),
    ],
    ids=range(8),
)
def test_each_placed_point_is_read_and_no_other(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [("LSPV", [-1, -2, 3])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (listed(positionStatus="done"), "'done' is no position status"),
        (listed(position=[None, 2, 3]), "not a number"),
        (listed(label="x" * 300), "a label has 300 characters"),
        (FCSV.replace("LSPV", "x" * 200_000), "not a point list"),
        ("[" * 200_000, "not a point list"),
        (FCSV * 1001, "1,001 points"),
    ],
    ids=range(6),
)
def test_a_doubtful_list_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"points.*: .*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize(
    ("key", "labels"),
    [
        (
            "LSPV",
            ["LUPV", "l.u.p.v.", "PV_LS", "Left upper pulmonary vein", "superior left PV", "LSPV-1", "leftUpperPV"],
        ),
        ("LIPV", ["LLPV", "left lower PV", "Left inferior vein", "LIPV ostium"]),
        ("RSPV", ["RUPV", "Rt. sup. pulm. vein"]),
        ("RIPV", ["RLPV", "right_lower_vein"]),
        ("LCPV", ["left common trunk", "Left common pulmonary vein"]),
        ("LAA", ["Left atrial appendage", "LA appendage", "auricle"]),
        ("MV", ["Mitral valve", "mitral", "mv"]),
        ("RV insertion", ["Anterior RV insertion", "rv_insertion"]),
        (None, ["LSPV antrum", "Mitral isthmus", "Roof", "left vein", "RL", "", "Inferior RV insertion"]),
    ],
)
def test_a_landmark_is_known_by_its_usual_names(key, labels):
    assert [Landmark(label, np.zeros(3)).key for label in labels] == [key] * len(labels)


def test_a_name_that_may_have_been_meant_for_a_vein_is_pointed_out():
    heart = phantom("la")

    def warnings(landmarks):
        return " ".join(make_case(heart.image, "la", **heart.masks, landmarks=landmarks).warnings)

    (vein,), others = ([one for one in heart.landmarks if (one.key == "RSPV") == is_it] for is_it in (True, False))
    assert "cut nothing: VPSD" in warnings([Landmark("VPSD", vein.point_mm), *others])
    assert "cut nothing" not in warnings([Landmark("Roof", vein.point_mm), vein, *others])
