"""Which phone the footage shows. Another of like shape can pass for it, with its angles tens of degrees out."""

from collections.abc import Sequence

import numpy as np

from duofold.analysis.calibrate import tuning
from duofold.analysis.calibrate.keyframes import Keyframes, spread
from duofold.analysis.calibrate.lens import KeyframeFit, fit_keyframes
from duofold.analysis.calibrate.tracking import Tracker
from duofold.model.device import Device


def better_fit(
    keyframes: Keyframes, found: KeyframeFit, devices: Sequence[Device], silhouettes: int
) -> KeyframeFit | None:
    """The fit of another of the `devices`, if it is clearly better. A search of a few frames picks those to try."""
    if found.decisive:
        return None
    picks = spread(np.arange(len(keyframes.frames)), tuning.IDENTIFYING_FRAMES + 2)[1:-1]
    devices = [found.device, *(device for device in devices if device != found.device)]
    scores = np.array([Tracker(device, keyframes.of(picks)).search(range(len(picks))) for device in devices]).clip(1)
    relative = (scores / scores.max(axis=0)).mean(axis=1)
    rivals = [
        i for i in np.argsort(-relative)[:2] if relative[i] > max(relative[0], relative.max() / (1 + tuning.CLEAR_GAIN))
    ]
    fits = [fit for i in rivals if (fit := fit_keyframes(keyframes, devices[i], silhouettes))]
    best = max(fits, key=lambda fit: fit.score, default=found)
    return best if best.score > (1 + tuning.CLEAR_GAIN) * found.score else None
