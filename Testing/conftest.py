import pytest

from helpers import REAL_DATA, phantom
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
