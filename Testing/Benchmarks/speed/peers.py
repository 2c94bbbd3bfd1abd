"""What a competent user would write without ScarSeg: peers.py copy|kmeans|find-lv|find-la IMAGE [CAVITY [WALL]] OUT"""

import sys

import numpy as np
import SimpleITK as sitk

job, *inputs, out = sys.argv[1:]
images = [sitk.ReadImage(path) for path in inputs]
if job == "copy":
    sitk.WriteImage(images[-1], out, useCompression=True)
elif job.startswith("find"):  # the same networks, in PyTorch
    import torch

    from ScarSegLib import CHAMBERS, Grid, Volume
    from ScarSegLib.anatomy.finder import find_anatomy, networks, sight
    from ScarSegLib.training.unet import UNet

    scan, chamber = sitk.GetArrayViewFromImage(images[0]), CHAMBERS[job.removeprefix("find-")]
    grid = Grid.from_spacing(scan.shape, images[0].GetSpacing()[::-1])
    network = networks.network_for(grid, chamber)
    unet = UNet(network, networks.shipped_weights(network)).to(memory_format=torch.channels_last_3d)
    sight.probabilities = lambda image, _: unet(torch.tensor(image.copy())[None])[0].softmax(0).movedim(0, -1).numpy()
    with torch.inference_mode():
        mask = sitk.GetImageFromArray(
            find_anatomy(Volume(scan, grid), chamber).cavity.sampled_on(grid).astype(np.uint8)
        )
    mask.CopyInformation(images[0])
    sitk.WriteImage(mask, out, useCompression=True)
else:
    from sklearn.cluster import KMeans

    scan, cavity, wall = map(sitk.GetArrayViewFromImage, images)
    clustered = np.flatnonzero((cavity | wall) != 0)
    values = scan.ravel()[clustered].astype(float)[:, None]
    start = values.min() + np.ptp(values) * (np.arange(4)[:, None] + 0.5) / 4
    model = KMeans(4, init=start, n_init=1, tol=0).fit(values)
    scar = np.zeros(scan.shape, np.uint8)
    scar.ravel()[clustered] = (model.labels_ == model.cluster_centers_.argmax()) & (wall.ravel()[clustered] != 0)
    mask = sitk.GetImageFromArray(scar)
    mask.CopyInformation(images[0])
    sitk.WriteImage(mask, out, useCompression=True)
