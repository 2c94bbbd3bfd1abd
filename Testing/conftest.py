import json
import shutil

import pytest

from helpers import REAL_DATA, ROOT, phantom
from ScarSegLib import save_phantom

# These are unittest files that run inside Slicer; test_desktop.py starts it.
collect_ignore_glob = ["Desktop/ScarSeg*"]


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
