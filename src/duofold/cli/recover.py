"""`duofold recover`"""

from typing import Annotated

import typer

import duofold
from duofold.cli.reporting import JsonFlag, report


def recover(
    sharp: Annotated[str, typer.Argument(metavar="SHARP", help="A picture.")],
    blurred: Annotated[str, typer.Argument(metavar="BLURRED", help="The same picture, blurred and toned.")],
    as_json: JsonFlag = False,
) -> None:
    """Find the Gaussian blur, gain and offset that turn one picture into another."""
    found = duofold.recover(sharp, blurred)
    text = f"sigma {found.sigma:.3f} px, gain {found.gain:.4f}, offset {found.offset:.2f}; RMSE left {found.rmse:.2f}"
    report(found, text, as_json=as_json)
