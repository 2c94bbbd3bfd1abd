"""How version 1 of the stored formats knew its inputs. Neither checksum says where the scan lies."""

import hashlib

import numpy as np

from ..image.volume import Volume
from .case import Case
from .landmarks import OPENINGS, points_by_key


def result_checksum(case: Case) -> str:
    digest = hashlib.sha256(case.image.tobytes() + case.grid.spacing_mm.tobytes())
    for mask in case.cavity, case.wall, case.exclude, case.remote:
        digest.update(b"none" if mask is None else np.packbits(mask).tobytes())
    for key, point_mm in sorted(points_by_key(case.landmarks).items()):
        digest.update(key.encode() + point_mm.round(2).tobytes() if key in OPENINGS else b"")
    return digest.hexdigest()


def review_checksum(scan: Volume) -> str:
    return hashlib.sha256(scan.voxels[:, ::3, ::3].astype(np.float32).tobytes()).hexdigest()
