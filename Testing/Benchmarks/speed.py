"""Times whole `scarseg segment` processes against peers.py, on Linux: python Testing/Benchmarks/speed.py"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from ScarSegLib import Grid, Volume, make_phantom, read_image
from ScarSegLib.io.images import write_image

PEERS = Path(__file__).with_name("peers.py")
RUNS = 5
SCANS = {"lv": (8, 256, 256), "la": (88, 640, 640), "rv": (88, 512, 512)}

# The child reports its own peak: the one that the parent can see starts at the parent's size.
WITH_PEAK = """
import atexit, re, runpy, sys
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
sys.argv.pop(0)
(runpy.run_path if sys.argv[0].endswith(".py") else runpy.run_module)(sys.argv[0], run_name="__main__")
"""


def write_scan(chamber, shape, folder):
    """A phantom in the middle of a full field of view, filled with noise."""
    heart, rng = make_phantom(chamber, seed=200), np.random.default_rng(0)
    grid = Grid.from_spacing(shape, heart.image.grid.spacing_mm)
    box = tuple(slice((full - own) // 2, (full + own) // 2) for full, own in zip(shape, heart.image.grid.shape))
    for name, volume in {"lge": heart.image, **heart.masks}.items():
        voxels = rng.rayleigh(40, shape).astype(np.int16) if name == "lge" else np.zeros(shape, np.uint8)
        voxels[box] = volume.voxels
        write_image(Volume(voxels, grid), folder / f"{name}.nii.gz")


def measure(folder, *command):
    """The best time in seconds, and the peak memory in MB."""
    seconds = []
    for _ in range(RUNS):
        start = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", WITH_PEAK, *map(str, command)], cwd=folder)
        seconds.append(time.perf_counter() - start)
    return min(seconds), int(printed.split()[-1]) / 1024


def main():
    print("| Scan | Job | ScarSeg | Peer | Time, ScarSeg / peer | Memory, ScarSeg / peer |")
    for chamber, shape in SCANS.items():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_scan(chamber, shape, folder)
            ours = ["ScarSegLib", "segment", "lge.nii.gz", "--chamber", chamber, "--cavity", "cavity.nii.gz"]
            jobs = {
                "`kmeans`, against scikit-learn": (["--wall", "wall.nii.gz", "--method", "kmeans"], "kmeans"),
                "`auto` from a cavity, against only reading and writing": ([], "copy"),
            }
            for title, (options, peer) in jobs.items():
                inputs = ["lge.nii.gz", "cavity.nii.gz", *(["wall.nii.gz"] if peer == "kmeans" else [])]
                our_s, our_mb = measure(folder, *ours, *options, "--out", "out")
                peer_s, peer_mb = measure(folder, PEERS, peer, *inputs, "peer.nii.gz")
                if peer == "kmeans":
                    wall, scar, theirs = (
                        read_image(folder / file).voxels for file in ("wall.nii.gz", "out/scar.nii.gz", "peer.nii.gz")
                    )
                    assert np.array_equal(scar & wall, theirs), "The two masks differ."
                size = " x ".join(map(str, shape[::-1]))
                print(
                    f"| {chamber.upper()}, {size} | {title} | {our_s:.2f} s | {peer_s:.2f} s "
                    f"| {our_s / peer_s:.2f} | {our_mb / peer_mb:.2f} |"
                )


if __name__ == "__main__":
    main()
