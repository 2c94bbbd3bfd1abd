from xml.etree import ElementTree

import numpy as np

from ScarSegLib.report.bullseye import bullseye


def segments(svg):
    return ElementTree.fromstring(svg).findall("g")


def test_anterior_is_up_and_the_septum_left():
    outlines = [group.find("polygon").get("points").split() for group in segments(bullseye([0] * 17, "Burden"))]
    middles = np.array([np.array([point.split(",") for point in outline], float).mean(axis=0) for outline in outlines])
    right, down = (middles - middles[16]).T
    clock = (np.degrees(np.arctan2(right, -down)).round(-1) / 30 % 12).tolist()
    assert clock[:16] == [0, 10, 8, 6, 4, 2] * 2 + [0, 9, 6, 3]
    assert np.all(np.diff(np.hypot(right, down)[[0, 6, 12, 16]]) < 0)


def test_values_are_printed_and_shaded_and_a_missing_one_is_hatched():
    groups = segments(bullseye([0, 0.2, 50.4, 50.6, 100, None, *[0] * 11], "Burden", partial=[5]))
    assert [group.find("text").text for group in groups[:5]] == ["0", "<1", "50", "51", "100*"]
    lightness = [sum(bytes.fromhex(group.find("polygon").get("fill")[1:])) for group in groups[:5]]
    assert np.all(np.diff(lightness) < 0)
    assert [group.find("title").text for group in groups if group.find("path") is not None] == [
        "6 Basal anterolateral: not imaged"
    ]


def test_the_title_stays_text():
    assert ElementTree.fromstring(bullseye([0] * 17, '<b>"&')).find("text").text == '<b>"&'
