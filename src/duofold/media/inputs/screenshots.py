"""What a picture's size says: which device it was taken on, and on which of its displays."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from duofold.devices import NAMES, load_device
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


def pair_up(paths: Sequence[Input], named: str | Path | None = None) -> tuple[Input, Input] | None:
    """The inner display's file and the cover's, if the two `paths` are one of each shape, in either order."""
    sizes = [size_of(path) for path in paths]
    first, second = (is_cover_shaped(size, device_for(named, sizes)) for size in sizes)
    return None if first == second else (paths[1], paths[0]) if first else (paths[0], paths[1])


def size_of(path: Input) -> Size:
    """Of a picture, or of a recording's first frame."""
    with closing(open_footage(path)) as footage:
        return footage.at(0.0)[1]
