"""The devices, as one TOML file each, and the loader for those and for users' own."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from duofold.devices.checks import check_device
from duofold.devices.specification import Specification
from duofold.errors import DuofoldError
from duofold.model.device import Device, DeviceName

NAMES: tuple[str, ...] = get_args(DeviceName)
LARGEST_FILE = 100_000


def load_device(device: str | Path) -> Device:
    """A listed device by its name, or a user's from its file."""
    if isinstance(device, str):
        return _listed(device)
    try:
        with device.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise DuofoldError(f"a device file may hold {LARGEST_FILE // 1000} kB at most")
        return parse_device(data.decode("utf-8-sig"), device.stem)
    except OSError as error:
        raise DuofoldError(f"cannot read the device file {device}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise DuofoldError(f"{device} is not UTF-8 text, as a device file must be") from None
    except DuofoldError as error:
        raise DuofoldError(f"{device}: {error}") from None


@lru_cache(maxsize=16)
def parse_device(text: str, name: str) -> Device:
    """Raises a `DuofoldError` that names the key at fault."""
    try:
        device = Specification.model_validate(tomllib.loads(text)).device(name)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise DuofoldError(f"not valid TOML: {error}") from None
    except ValidationError as error:
        raise DuofoldError(Specification.explain(error)) from None
    check_device(device)
    return device


@cache
def _listed(name: str) -> Device:
    if name not in NAMES:
        raise DuofoldError(f"there is no device {name!r}; give one of {', '.join(NAMES)}, or a .toml file")
    return parse_device(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"), name)


DUO = load_device("duo")
