"""The scene's options as command-line flags. Values stay text here: `Scene` alone parses and checks them."""

from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from duofold.scene.options import OPTIONS, Option


def with_scene_flags[Command: Callable[..., None]](command: Command) -> Command:
    """Give `command` a flag for each option, in place of its `**options`. A flag that is not given passes None."""
    own = [parameter for parameter in signature(command).parameters.values() if parameter.kind != Parameter.VAR_KEYWORD]
    flags = [_parameter(option) for option in OPTIONS if option.flag]
    command.__signature__ = signature(command).replace(parameters=own + flags)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in own + flags}
    return command


def _parameter(option: Option) -> Parameter:
    is_switch = isinstance(option.default, bool)
    choices = f" One of {', '.join(option.choices)}." if option.choices else ""
    default = f"  [default: {option.shown_default}]" if option.shown_default else ""
    flag = typer.Option(
        f"{option.flag}/--no-{option.flag[2:]}" if is_switch else option.flag,
        help=option.text + choices + default,
        metavar=None if is_switch else option.metavar or "NAME",
        show_default=False,
    )
    annotation: Any = Annotated[bool | None, flag] if is_switch else Annotated[str | None, flag]
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
