"""Devices to test with: the listed ones, and users' files of any proportions."""

from hypothesis import assume
from hypothesis import strategies as st

from duofold import DuofoldError
from duofold.devices import NAMES, load_device, parse_device


def device_file(width, height, depth, gap=0.5, proud=1.5, bezel=4.0, radius=4.0, cover_share=1.0):
    """`cover_share` is the cover's height as a share of the most that would fit."""
    inner, cover = (width - 2 * bezel, height - 2 * bezel), (width / 2 - 2 * bezel, (height - 2 * bezel) * cover_share)
    displays = (
        f"[{name}]\npixels = {[round(side * 12) for side in size]}\nsize = {list(size)}\ncorner_radius = {radius}\n"
        for name, size in (("inner", inner), ("cover", cover))
    )
    return (
        f"[body]\nopen_width = {width}\nheight = {height}\nopen_depth = {depth}\n"
        f"closed_width = {width / 2 + proud}\nclosed_depth = {2 * depth + gap}\n{''.join(displays)}"
    )


@st.composite
def _made_up(draw):
    ranges = (100, 220), (100, 200), (3, 10), (0, 4), (0, 4), (2, 6), (0, 6), (0.6, 1)
    try:
        return parse_device(device_file(*(draw(st.floats(*limits)) for limits in ranges)), "made-up")
    except DuofoldError:
        assume(False)


devices = st.sampled_from(NAMES).map(load_device) | _made_up()
