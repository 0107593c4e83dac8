"""`duofold check`"""

import typer

import duofold
from duofold.cli.reporting import JsonFlag, report


def check(as_json: JsonFlag = False) -> None:
    """Test this machine's renderer, encoders and rendering invariants."""
    checkup = duofold.check()
    lines = [f"renderer: {checkup.renderer}"]
    for one in checkup.encoders + checkup.invariants:
        lines.append(
            f"ok      {one.name}: {one.detail}" if one.ok else f"FAILED  {one.name}: {one.detail}; {one.advice}"
        )
    report(checkup, "\n".join(lines), as_json=as_json)
    if not checkup.ok:
        raise typer.Exit(1)
