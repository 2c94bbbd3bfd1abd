"""Damaged copies of small files must be read or refused. For a long run: PYTHONPATH=. python Testing/fuzz.py SECONDS"""

import gzip
import itertools
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import numpy as np

from dicom_writer import multi_frame, save, segmentation, slices, structure_set
from ScarSegLib import Grid, InputError, Volume, read_case_list, read_image
from ScarSegLib.case.checks import check_scan, checked_mask
from ScarSegLib.case.mask_files import read_masks
from ScarSegLib.cohort.loading import read_landmarks
from ScarSegLib.formats.images import write_image
from ScarSegLib.formats.markups import write_points
from ScarSegLib.formats.seg_nrrd import write_segment
from ScarSegLib.scar.segments import SCAR

SCAN = Volume(np.arange(48, dtype=np.int16).reshape(3, 4, 4), Grid.from_spacing((3, 4, 4), (8, 1.5, 1.5)))
MASK = Volume(SCAN.voxels > 20, SCAN.grid)
WORDS = [b"", b"0", b"-1", b"nan", b"inf", b"1e30", b"99999999", b"null", b"[]", b'"', b",", b"\\", b"\n", b"\xff"]
NUMBERS = [bytes(4), b"\xff" * 4, b"\xff\x7f\xff\x7f", *(np.float32(one).tobytes() for one in (np.nan, np.inf, 1e38))]


def samples(folder):
    """Each file, and what reads it."""
    for name in "a.nii", "b.nii.gz", "c.nrrd", "d.mha":
        write_image(MASK, folder / name)
    write_segment(MASK, SCAR, {}, folder / "e.seg.nrrd")
    write_points([("LSPV", np.ones(3)), ("MV", np.zeros(3))], folder / "f.mrk.json")
    (folder / "g.fcsv").write_text("# CoordinateSystem = LPS\n1,1,2,3,0,0,0,1,1,1,0,LSPV,,,2,0\n")
    (folder / "h.csv").write_text('case,chamber,image,wall,wall_mm\na,la,a.nii,"b.nii:2,3|c.nii",2.5\n')
    ring = SCAN.grid.mm_at(np.array([[1, 0, 0], [1, 3, 0], [1, 3, 3]]))
    datasets = {
        "classic": slices(SCAN, InstanceNumber=1, TriggerTime=600, CardiacNumberOfImages=1),
        "enhanced": [multi_frame(SCAN, [0, 1, 2])],
        "seg": [segmentation({"Scar": MASK.voxels}, SCAN.grid)],
        "rt": [structure_set({"Scar": [ring]})],
    }
    for name, own in datasets.items():
        save(own, folder / name)
    masks = ["a.nii", "b.nii.gz", "c.nrrd", "d.mha", "e.seg.nrrd", "seg/IM0", "rt/IM0"]
    readers = {
        **dict.fromkeys(
            masks, lambda path: [checked_mask(one, SCAN, []) for one in read_masks(path, [], "wall", SCAN)]
        ),
        **dict.fromkeys(["f.mrk.json", "g.fcsv"], lambda path: [one.key for one in read_landmarks(path)]),
        **dict.fromkeys(["classic/IM0", "enhanced/IM0"], lambda path: check_scan(read_image(path.parent))),
        "h.csv": lambda path: [(case.masks, case.without_paths("a")) for case in read_case_list(path)],
    }
    return [(folder / name, (folder / name).read_bytes(), read) for name, read in readers.items()]


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        at, words = rng.randrange(len(content) + 1), list(re.finditer(rb"[\w.]+", content))
        word = rng.choice(words).span() if words else (0, 0)
        start, stop, new = rng.choice(
            [
                (at, at + 1, rng.randbytes(1)),
                (at // 2 * 2, at // 2 * 2 + 4, rng.choice(NUMBERS)),
                (*word, rng.choice(WORDS)),
                (*word, rng.choice(WORDS).ljust(word[1] - word[0])[: word[1] - word[0]]),
                (at, at + rng.randrange(40), b""),
            ]
        )
        content = content[:start] + new + content[stop:]
    return content


def crashes(folder, seeds):
    """The file, the seed and the traceback of each."""
    originals = samples(folder)
    for seed in seeds:
        for path, content, read in originals:
            rng, is_packed = random.Random(seed), path.suffix == ".gz" and seed % 2
            path.write_bytes(
                gzip.compress(damaged(gzip.decompress(content), rng)) if is_packed else damaged(content, rng)
            )
            try:
                with warnings.catch_warnings(action="error", category=RuntimeWarning):
                    read(path)
            except (InputError, MemoryError):
                pass
            except Exception:
                yield path.relative_to(folder), seed, traceback.format_exc(-2)


if __name__ == "__main__":
    end = time.monotonic() + float(sys.argv[1])
    with tempfile.TemporaryDirectory() as scratch:
        for crash in crashes(Path(scratch), itertools.takewhile(lambda _: time.monotonic() < end, itertools.count())):
            print(*crash, flush=True)
