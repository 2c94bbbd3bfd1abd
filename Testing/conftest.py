import json
import shutil

import pytest

from helpers import REAL_DATA, ROOT, phantom
from ScarSegLib import save_phantom

# These are unittest files that run inside Slicer; test_desktop.py starts it.
collect_ignore_glob = ["Desktop/ScarSeg*"]


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that is skipped, unless for desktop Slicer")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _unless_skipped((yield), item)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _unless_skipped((yield), collector)


def _unless_skipped(report, node):
    if report.skipped and node.config.getoption("--no-skips") and node.path.parent.name != "Desktop":
        report.outcome, report.longrepr = "failed", f"It was skipped: {report.longrepr}"
    return report


@pytest.fixture
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("The real scans are not in ../shared/data.")
    return REAL_DATA


@pytest.fixture
def files(tmp_path):
    """A folder with a left-ventricular phantom."""
    save_phantom(phantom("lv"), tmp_path / "in")
    return tmp_path / "in"


@pytest.fixture(scope="session")
def cohort(tmp_path_factory):
    """A folder of left-ventricular phantoms, 0 to 3 with infarcts and 4 healthy, and their cases.csv."""
    folder, lines = tmp_path_factory.mktemp("cohort"), ["case,chamber,image,cavity,wall,truth"]
    for seed in range(5):
        save_phantom(phantom("lv", seed, "none" if seed == 4 else None), folder / str(seed))
        lines.append(f"{seed},lv," + ",".join(f"{seed}/{name}.nii.gz" for name in ("lge", "cavity", "wall", "truth")))
    (folder / "cases.csv").write_text("\n".join(lines) + "\n")
    return folder


@pytest.fixture(params=sorted((ROOT / "Testing" / "Stored").iterdir()), ids=lambda folder: folder.name)
def stored(request, tmp_path):
    """A copy of what a release wrote for one phantom, and the figures that it gave."""
    folder = shutil.copytree(request.param, tmp_path / "stored")
    return folder, json.loads((folder / "expected.json").read_bytes())
