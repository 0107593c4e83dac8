"""The parts of a bundle that are slow to build or large: each is built once, and referred to by a key."""

from collections.abc import Callable, Collection, Hashable
from hashlib import blake2b
from typing import Any


class Parts:
    """With `cached`, the keys that a page holds from an earlier bundle, those parts are left as None."""

    def __init__(self, cached: Collection[str] | None = None) -> None:
        self.values: dict[str, Any] = {}
        self._cached = cached
        self._keys: dict[Hashable, str] = {}

    def add(self, inputs: Hashable, build: Callable[[], Any]) -> str:
        """The key of the part that `build` makes. `inputs` is all that it depends on; its `repr` must be whole."""
        if inputs not in self._keys:
            is_alone = self._cached is None
            key = str(len(self._keys)) if is_alone else blake2b(repr(inputs).encode(), digest_size=8).hexdigest()
            self._keys[inputs] = key
            self.values[key] = None if key in (self._cached or ()) else build()
        return self._keys[inputs]
