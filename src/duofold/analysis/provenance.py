"""What a result was made from, so that it can be checked or made again."""

import hashlib
import platform
from importlib.metadata import version
from pathlib import Path

import av


def describe(path: Path) -> dict[str, object]:
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return {"name": path.name, "bytes": path.stat().st_size, "sha256": digest}


def versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("duofold", "av", "numpy", "pillow", "scipy")}
    return packages | {"ffmpeg": av.ffmpeg_version_info, "python": platform.python_version()}
