"""The rules of the layout: what may import what, and what the extension ships."""

import ast
import re
import sys

import pytest

from helpers import ROOT

# A part of ScarSegLib may import its own layer and those before it.
LAYERS = [
    {"version", "errors"},
    *({part} for part in ("image", "numerics", "formats", "case", "anatomy")),
    {"methods", "measures"},
    {"scar", "phantom"},
    *({part} for part in ("training", "report", "cohort", "study", "reading")),
    {"__init__", "cli", "__main__"},
]
BUNDLED_WITH_SLICER = {"numpy", "scipy", "SimpleITK", "PIL", "charset_normalizer", "pydicom"}
OPTIONAL = {
    "sklearn": "methods/learned/training.py",
    "highdicom": "formats/dicom/segmentation.py",
    "torch": "training",
    "vtkmodules": "formats/surfaces.py",
}
LIBRARY = sorted((ROOT / "ScarSegLib").rglob("*.py"))


def layer(part):
    return next(index for index, parts in enumerate(LAYERS) if part in parts)


def part_of(path):
    return path.relative_to(ROOT).parts[1].removesuffix(".py")


def imports(path):
    """The dotted name of everything that a file imports."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from ([*base, *(node.module.split(".") if node.module else ()), alias.name] for alias in node.names)


def test_the_librarys_imports_run_one_way():
    upward = [
        (path.name, name)
        for path in LIBRARY
        for name in imports(path)
        if name[0] == "ScarSegLib" and layer(name[1]) > layer(part_of(path))
    ]
    assert upward == []


def test_the_library_needs_only_what_slicer_bundles_and_not_slicer():
    imported = {name[0] for path in LIBRARY for name in imports(path)}
    assert imported - sys.stdlib_module_names == {"ScarSegLib", *OPTIONAL, *BUNDLED_WITH_SLICER}
    for package, user in OPTIONAL.items():
        users = [path for path in LIBRARY if package in {name[0] for name in imports(path)}]
        assert all(path.is_relative_to(ROOT / "ScarSegLib" / user) for path in users)


def test_numeric_code_reads_no_file_and_prints_nothing():
    numeric = [path for path in LIBRARY if layer(part_of(path)) <= layer("scar") and part_of(path) != "formats"]
    readers = [path for path in numeric if re.search(r"\b(print|open)\(|SimpleITK|pathlib", path.read_text())]
    assert [path for path in readers if "file" not in path.stem] == []


def test_the_top_of_the_library_holds_only_its_public_names():
    assert {path.stem for path in (ROOT / "ScarSegLib").glob("*.py")} == {"__init__", "__main__", "errors", "version"}


def test_only_the_panel_uses_qt():
    for path in (ROOT / "ScarSeg" / "ScarSegSlicer").glob("*.py"):
        assert not {"qt", "ctk", "panel"} & {word for name in imports(path) for word in name}, path


def test_slicer_finds_one_module_in_the_module_folder():
    assert [path.name for path in (ROOT / "ScarSeg").glob("*.py")] == ["ScarSeg.py"]


@pytest.mark.parametrize(("cmake", "folders"), [(".", ["ScarSegLib", "Resources"]), ("ScarSeg", ["."])])
def test_cmake_lists_every_source_and_resource_file(cmake, folders):
    base = ROOT / cmake
    listed = re.findall(r"^    (\S+)$", (base / "CMakeLists.txt").read_text(), re.M)
    files = [path for folder in folders for path in (base / folder).rglob("[!.]*") if path.is_file()]
    shipped = [path for path in files if path.suffix != ".pyc" and path.name != "CMakeLists.txt"]
    assert sorted(listed) == sorted(path.relative_to(base).as_posix() for path in shipped)
