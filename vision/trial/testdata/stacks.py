"""Writes the stacks that the tests read: pixel (x, y) of trial t holds 20t + 4y + x."""
import numpy as np
from scipy.io import savemat

t, y, x = np.ogrid[:5, :3, :4]
first = 20 * t + 4 * y + x
last = first.transpose(1, 2, 0)
arrays = {"flat": first.reshape(5, 12), "flat_last": first.reshape(5, 12).T, "channel": first[..., None],
          "tie_c": first[:4], "tie_f": np.asfortranarray(last[..., :4])}
for dtype in ["i1", "u1", "i2", "i8", "f2", "f4", "f8", ">f8"]:
    for order in "CF":
        arrays[f"first_{order}_{dtype}"] = first.astype(dtype, order=order)
        arrays[f"last_{order}_{dtype}"] = last.astype(dtype, order=order)
np.savez_compressed("stacks.npz", **arrays)
flat = last.reshape(12, 5, order="F")
savemat("stacks.mat", {"first": first, "last": last.astype("f4"), "flat": flat.T, "flat_last": flat,
                       "channel": last[:, :, None], "tie": last[..., :4]}, do_compression=True)
cells = np.empty(5, object)
cells[:] = list(first)
savemat("cells.mat", {"noise": cells, "log": np.ones((5, 2))}, do_compression=True)
