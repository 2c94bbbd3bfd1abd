"""What a competent user would write without ScarSeg: peers.py copy|kmeans IMAGE CAVITY WALL OUT"""

import sys

import numpy as np
import SimpleITK as sitk

job, *inputs, out = sys.argv[1:]
images = [sitk.ReadImage(path) for path in inputs]
if job == "copy":
    sitk.WriteImage(images[-1], out, useCompression=True)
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
