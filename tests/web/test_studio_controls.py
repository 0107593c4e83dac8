"""Each option gets its control from its declaration, and messages speak of controls."""

import re
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Literal

import pytest
from pydantic import Field, TypeAdapter
from web.studio_client import Refused

from duofold.scene.options import OPTIONS
from duofold.web.studio import controls
from duofold.web.studio.controls import CONTROLS, control_for, name_controls


@pytest.mark.parametrize(
    ("annotation", "metavar", "expected"),
    [
        (bool, "", {"kind": "switch"}),
        (Annotated[float, Field(ge=0, le=1)] | None, "X", {"kind": "number", "range": (0, 1, 0.01)}),
        (float, "S", {"kind": "number", "range": None, "unit": "s"}),
        (Literal["a", "b"] | None, "", {"kind": "choice", "choices": ["a", "b"], "takes": []}),
        (Literal["a", "b"] | str, "NAME|COLOUR", {"kind": "choice", "takes": ["colour"]}),
        (Literal["a", "b"] | Path, "NAME|FILE", {"kind": "choice", "takes": ["file"]}),
        (float | Literal["open"], "S|open", {"kind": "choice", "choices": ["open"], "takes": ["number"]}),
        (Path | None, "FILE", {"kind": "file"}),
        (str | Path, "NAME|FILE", {"kind": "text", "takes": ["text", "file"]}),
        (tuple[float, float] | None, "FROM,TO", {"kind": "numbers", "parts": ["From", "To"]}),
        (tuple[dict[str, float], ...], "", {"kind": "keys"}),
    ],
)
def test_a_new_option_needs_only_its_declaration(annotation, metavar, expected):
    option = OPTIONS[0]._replace(name="rim_light", group="Light", metavar=metavar)
    control = control_for(option, TypeAdapter(annotation).json_schema())._asdict()
    expected |= {"label": "Rim light", "section": "Light"}
    assert {key: control[key] for key in expected} == expected


def test_the_tables_that_polish_controls_name_only_options():
    named = {*controls.LABELS, *controls.SLIDERS, *controls.FOLDED, *controls.SECTIONS, *controls.SHARED}
    for script, table in (("panels.js", "SHOWN_IF"), ("pickers.js", "PICKERS"), ("titles.js", "FIRST_WORDS")):
        source = (files("duofold.web.studio") / "static" / script).read_text(encoding="utf-8")
        keys = re.findall(r"(?:^\s*|, )(\w+)(?=[:,])", re.search(rf"(?s){table} = {{(.*?)}};", source)[1], re.MULTILINE)
        assert keys
        named.update(keys)
    assert named <= CONTROLS.keys()
    assert set(controls.SHOT_SECTIONS) <= {control.section for control in CONTROLS.values()}


def test_every_number_of_a_tuple_has_a_name_and_every_label_is_its_own():
    for name, control in CONTROLS.items():
        if control.kind == "numbers":
            assert len(control.parts) == len(
                controls.forms_of(controls.adapter_for(name).json_schema())[0]["prefixItems"]
            ), name
    assert len({control.label for control in CONTROLS.values()}) == len(CONTROLS)


def test_an_option_sets_aside_what_it_declares_that_it_overrules(client):
    points = [{"time": 0, "fold": 180}, {"time": 1, "fold": 0}]
    client.set(checkpoints=points, duration=2, fov=30, eye=[0, 0, 400])
    assert client.set(motion="natural").keys() == {"motion", "fov", "eye"}
    assert client.set(camera="orbit").keys() == {"motion", "camera"}


def test_what_is_typed_is_saved_as_a_value(client):
    client.set(speed="0.5", max_size="1 MB", size=["640", 360], background="NAVY")
    saved = {"version": 1, "speed": 0.5, "max_size": 10**6, "size": "640x360", "background": "#000080"}
    assert client.saved_table() == saved


@pytest.mark.parametrize(
    ("options", "start"),
    [
        ({"size": ["wide", 100]}, "Width cannot be 'wide'"),
        ({"eye": [0, 1e9, 0]}, "Eye Y cannot be"),
        ({"fov": 0}, "Lens cannot be 0: it should be"),
        ({"blur_exponent": 99}, "Falloff cannot be 99"),
    ],
)
def test_a_refusal_names_the_control(client, options, start):
    with pytest.raises(Refused, match=f"^{start}"):
        client.set(**options)


def test_flags_become_labels_and_file_names_stay():
    assert name_controls("raise --max-size, or lower --fps") == "raise Size limit, or lower Frame rate"
    for message in ("lock_screen.png is empty", "did you mean 'max_size'?", "a--size.png is empty"):
        assert name_controls(message) == message
