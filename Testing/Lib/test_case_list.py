import csv

import pytest

from ScarSegLib import InputError, read_case_list
from ScarSegLib.formats.tables import write_table

CLEAN = 'case,image,wall,Site\n007,Zoë/lge.nii,"Zoë/labels.nii:2,3|more.nii",Genève\nb,b.nii,b.nii:1,\n'


def read(folder, content, chamber="lv"):
    (folder / "cases.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        (case.name, case.mask("image"), case.mask("wall"), case.other)
        for case in read_case_list(folder / "cases.csv", chamber)
    ]


def separated(separator):
    return "".join(separator.join(row) + "\n" for row in csv.reader(CLEAN.splitlines()))


def test_paths_are_relative_to_the_list_and_names_stay_text(tmp_path):
    wall = [str(tmp_path / "Zoë/labels.nii:2,3"), str(tmp_path / "more.nii")]
    assert read(tmp_path, CLEAN)[0] == ("007", [str(tmp_path / "Zoë/lge.nii")], wall, {"Site": "Genève"})


@pytest.mark.parametrize(
    "content",
    [
        separated(";"),
        "sep=;\n" + separated(";"),
        separated("\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("case,image,wall", " Case , IMAGE, Wall ").replace(',"', ', "'),
        "Our cohort, 2026\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("/", "\\"),
    ],
)
def test_a_list_as_people_save_it_reads_like_the_clean_one(tmp_path, content):
    assert read(tmp_path, content) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace('"', ""), "line 2: a cell has no column"),
        (CLEAN + "B,c.nii\n", "line 4: the case 'B' is also on line 3"),
        (CLEAN + ",c.nii\n", "line 4: the case has no name"),
        (CLEAN.replace("Site", "WALL"), "'wall' twice"),
        (CLEAN.replace("Site", "chamber"), "line 2: Unknown chamber"),
        (CLEAN.replace("image", "scan"), "no row names the columns"),
        ("case,image\n", "lists no case"),
        ("case,image,wall_mm\na,a.nii,thin\n", "line 2: wall_mm must be a number"),
        ("case,image,wall_mm\na,a.nii,0\n", "line 2: The wall thickness must be from"),
        pytest.param(bytes(range(256)) * 9, "no row names the columns", id="bytes"),
        pytest.param(b"case,image\n" * 2_000_000, "The limit is 20 MB", id="large"),
        ("", "no row names the columns"),
    ],
)
def test_an_ambiguous_list_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=f"cases.csv.*{message}"):
        read(tmp_path, content)


@pytest.mark.parametrize("note", ["≥50%", "5 → 6", "✓", "王", "张伟", "é", "°" * 300, "encoding: cp1252 µ"], ids=len)
def test_valid_utf8_keeps_its_text(tmp_path, note):
    assert read(tmp_path, f"case,image,note\na,a.nii,{note}\n")[0][3] == {"note": note}


def test_a_thickness_is_read_as_people_type_it(tmp_path):
    (tmp_path / "cases.csv").write_text("case;image;Wall (mm)\na;a;2,5\nb;b;3 mm\nc;c;\nd;d;NA\n")
    assert [case.wall_mm for case in read_case_list(tmp_path / "cases.csv", "la")] == [2.5, 3, None, None]


def test_a_case_needs_a_chamber(tmp_path):
    with pytest.raises(InputError, match="give --chamber"):
        read(tmp_path, CLEAN, None)


def test_text_in_a_table_never_becomes_a_formula(tmp_path):
    write_table([{"=a": "=1+1", "b": " @x", "c": "-2", "d": -0.5, "e": "é"}], tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes().decode().split("\r\n")[:2] == [
        "\ufeff'=a,b,c,d,e",
        "'=1+1,' @x,-2,-0.5,é",
    ]
