"""Where the icons and scripts are."""

from pathlib import Path

import ScarSegLib

# Resources lies beside ScarSegLib both in a checkout and as CMake installs them.
RESOURCES = Path(ScarSegLib.__file__).parent.parent / "Resources"
