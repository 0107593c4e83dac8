"""What duofold says when the cause lies with the input or the machine."""

from collections.abc import Iterator
from contextlib import contextmanager


class DuofoldError(Exception):
    """A mistake that the user can put right. The message names the cause and the remedy."""


class DuofoldWarning(UserWarning):
    """The job goes ahead, but the result may not be what the user meant."""


class _LocatedError(DuofoldError):
    pass


@contextmanager
def located(place: str) -> Iterator[None]:
    """A mistake in the block names `place` first: "variant ja, shot 3, picture: ..."."""
    try:
        yield
    except DuofoldError as error:
        raise _LocatedError(f"{place}{', ' if isinstance(error, _LocatedError) else ': '}{error}") from None
