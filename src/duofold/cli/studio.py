"""`duofold studio`"""

import sys
from typing import Annotated

import typer

import duofold
from duofold.cli.reporting import JsonFlag, report


def studio(
    picture: Annotated[
        str | None, typer.Argument(metavar="PICTURE", help="A screenshot or recording to start with.")
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", help="The port.  [default: any free one]", show_default=False)] = 0,
    device: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="The device to start with.")] = None,
    folder: Annotated[
        str | None, typer.Option(metavar="DIR", help="Where work is kept.  [default: in your data folder]")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Design and export in your browser, with no flags."""

    def announce(url: str) -> None:
        report({"url": url}, f"The studio is at {url} (Ctrl-C stops it)", as_json=as_json)
        sys.stdout.flush()

    duofold.studio(picture, port=port, folder=folder, device=device, browser=browser, announce=announce)
