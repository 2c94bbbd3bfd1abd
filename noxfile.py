"""The tests, on each Python that needs them. Words after `--` go to pytest."""

import nox
import uv

nox.options.reuse_venv = "yes"

# Either of the two fetches Python 3.12 where it is not installed.
IN_SLICERS_PYTHON = {"python": "3.12", "venv_backend": "micromamba|uv"}
SLICER_5_12 = [
    "numpy==2.4.6",
    "scipy==1.17.1",
    "SimpleITK==2.5.5",
    "pillow==12.2.*",
    "pydicom==3.0.2",
    "highdicom==0.27.*",
]
SLICER_5_10 = ["numpy==2.0.2", "scipy==1.13.1", "SimpleITK==2.5.2", "pillow==11.2.*", "pydicom==2.4.4"]
# mahotas has no wheel for the latest Python.
AGAINST_MAHOTAS = "Testing/Lib/test_haralick.py::test_thirteen_textures_are_those_of_mahotas"


def install(session: nox.Session, *words: str) -> None:
    """With uv in every kind of environment, since it is many times faster than pip."""
    command = uv.find_uv_bin(), "pip", "install", "--quiet", "--python", session.virtualenv.location
    session.run_install(*command, "--editable", ".", *words, external=True)


@nox.session(venv_backend="venv")
def core(session: nox.Session) -> None:
    """The core on this Python with the latest libraries, and the panel in desktop Slicer."""
    install(session, "--upgrade", "--group", "core")
    session.run("pytest", "--ignore=Testing/Logic", f"--deselect={AGAINST_MAHOTAS}", *session.posargs)


@nox.session(**IN_SLICERS_PYTHON)
def logic(session: nox.Session) -> None:
    """The logic on slicer-core, with Slicer 5.12's libraries."""
    install(session, "--group", "logic", *SLICER_5_12)
    session.run("pytest", "Testing/Logic", "Testing/Lib/test_dicom_segmentation.py", AGAINST_MAHOTAS, *session.posargs)


@nox.session(**IN_SLICERS_PYTHON, default=False)
def oldest(session: nox.Session) -> None:
    """The core with only what Slicer 5.10 bundles. Without words, a sample that uses each library in each way."""
    install(session, "--group", "test", *SLICER_5_10)
    sample = [f"Testing/Lib/test_{name}.py" for name in ("io", "dicom", "dicom_study", "report", "stored", "gaps")]
    session.run("pytest", "-m", "not extras", *session.posargs or sample)
