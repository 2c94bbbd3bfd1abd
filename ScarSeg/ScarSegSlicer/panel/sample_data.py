"""The phantoms in Slicer's Sample Data module and behind the panel's button. They are generated, not downloaded."""

import slicer

from ScarSegLib import CHAMBERS

from ..nodes import Node
from ..resources import RESOURCES


def register_samples() -> None:
    if not hasattr(slicer.modules, "sampledata"):
        return
    from SampleData import SampleDataLogic

    for key, chamber in CHAMBERS.items():
        SampleDataLogic.registerCustomSampleDataSource(
            category="ScarSeg",
            sampleName=f"{chamber.title} phantom",
            uris=[],
            fileNames=[],
            thumbnailFileName=str(RESOURCES / "Icons" / f"ScarSeg-{key}.png"),
            customDownloader=lambda _, key=key: load_sample(key),
        )


def load_sample(chamber: str) -> Node:
    from ScarSegLib.phantom import SAMPLE_SEED, make_chest_phantom  # not above: it would slow every start of Slicer

    from ..sample import add_sample
    from . import views

    with slicer.util.WaitCursor():
        scan = add_sample(slicer.mrmlScene, make_chest_phantom(chamber, SAMPLE_SEED))
    views.show_scan(scan)
    return scan
