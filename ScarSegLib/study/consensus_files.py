"""A consensus as files."""

from functools import partial
from pathlib import Path

from ..errors import InputError
from ..formats.images import write_image
from ..formats.makers import MAKERS_TAG
from ..formats.safe_writing import write_folder
from ..formats.seg_nrrd import write_segment
from .consensus import CONSENSUS, Consensus

_SUFFIXES = (".nii", ".nii.gz", ".nrrd", ".mha")


def save_consensus(consensus: Consensus, path: str | Path) -> None:
    """The mask, and its record under the same name with .json added."""
    path = Path(path)
    if not path.name.endswith(_SUFFIXES):
        raise InputError(f"{path}: the name must end in one of {', '.join(_SUFFIXES)}.")
    write = partial(write_image, consensus.scar)
    if path.name.endswith(".seg.nrrd"):
        write = partial(
            write_segment, consensus.scar, CONSENSUS, {MAKERS_TAG: "+".join(sorted(consensus.scar.made_by))}
        )
    write_folder(path.parent, {path.name: write}, f"{path.name}.json", consensus.record())
