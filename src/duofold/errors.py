"""What duofold says when the cause lies with the input or the machine."""


class DuofoldError(Exception):
    """A mistake that the user can put right. The message names the cause and the remedy."""


class DuofoldWarning(UserWarning):
    """The job goes ahead, but the result may not be what the user meant."""
