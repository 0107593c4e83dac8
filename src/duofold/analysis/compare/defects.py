"""Two faults of a candidate that its mean scores hide: blank frames, and a length that is not the reference's."""

import numpy as np

from duofold.analysis.clips import TIME_TOLERANCE_S

Coverage = list[tuple[float, float]]  # (time, the fraction of the frame that the mask covers), one for each frame

BLANK_FRACTION = 0.1  # of the candidate's usual coverage: a logo or a speck may stay when the device is gone
LENGTH_TOLERANCE_S = 0.1  # another frame rate, or a sound codec's padding, moves the end by less


def blank_times(reference: Coverage, candidate: Coverage) -> list[float]:
    """When the candidate shows no device and the reference does.

    Coverage is taken relative to the reference's, so neither a small device nor one seen edge-on counts as blank.
    Between two of the reference's frames, that is the lesser of the two.
    """
    (reference_times, reference_coverage), (times, coverage) = np.transpose(reference), np.transpose(sorted(candidate))
    before = np.searchsorted(reference_times, times + TIME_TOLERANCE_S) - 1
    after = np.searchsorted(reference_times, times - TIME_TOLERANCE_S)
    expected = reference_coverage.take([before, after], mode="clip").min(axis=0)
    times, relative = times[expected > 0], coverage[expected > 0] / expected[expected > 0]
    return times[relative <= BLANK_FRACTION * np.median(relative)].round(6).tolist() if len(times) else []


def extra_length(length_s: float, earliest_s: float, latest_s: float) -> float:
    """How far `length_s` lies past the reference's end, which is anywhere between those bounds, or 0 if it is near."""
    extra_s = round(length_s - min(max(length_s, earliest_s), latest_s), 6)
    return extra_s if abs(extra_s) > LENGTH_TOLERANCE_S + TIME_TOLERANCE_S else 0.0
