"""What a picture's size says: which device it was taken on, and on which of its displays."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from duofold.devices import NAMES, load_device
from duofold.errors import DuofoldError
from duofold.media.inputs.footage import Size, open_footage
from duofold.model.device import Device
from duofold.scene.in_memory import Input


def device_for(named: str | Path | None, sizes: Sequence[Size]) -> Device:
    """The device that is `named`, or else the listed one with displays of these `sizes`, either way up.

    An inner display's size counts before a cover's, and an earlier size before a later. A tie goes to the first listed.
    """
    if named is not None:
        return load_device(named)

    def matches(device: Device) -> list[bool]:
        return [sorted(size) == sorted(one.screenshot) for one in (device.inner, device.cover) for size in sizes]

    return max(map(load_device, NAMES), key=matches)


def is_cover_shaped(size: Size, device: Device) -> bool:
    """Whether less is lost in cropping a picture to the cover's shape than to the inner display's."""
    return (size[0] / size[1]) ** 2 < device.inner.aspect * device.cover.aspect


def pair_up(paths: Sequence[Input], named: str | Path | None = None) -> tuple[Input, Input]:
    """The inner display's file and the cover's, from one of each shape in either order."""
    remedy = "name the cover's with --cover, or give -o a folder for one film each"
    if len(paths) != 2:
        raise DuofoldError(f"one film takes one picture for each display, not {len(paths)}; {remedy}")
    sizes = [size_of(path) for path in paths]
    device = device_for(named, sizes)
    first, second = (is_cover_shaped(size, device) for size in sizes)
    if first == second:
        shape = f"shaped like the {'cover' if first else 'inner'} display of the {device.name}"
        raise DuofoldError(f"{paths[0]} and {paths[1]} are both {shape}, so either could be the cover's; {remedy}")
    return (paths[1], paths[0]) if first else (paths[0], paths[1])


def size_of(path: Input) -> Size:
    """Of a picture, or of a recording's first frame."""
    with closing(open_footage(path)) as footage:
        return footage.at(0.0)[1]
