"""What the preview shows of a film that cannot be drawn as it stands, so that its user can open it and put it right."""

from collections.abc import Iterator
from itertools import accumulate

from duofold.scene.scene import Scene

# The options that a missing or another file, or a missing font, can make wrong. The least missed come first.
_SUSPECTS = (
    ("zoom", "trim", "cover_trim", "music"),
    ("font",),
    ("title", "subtitle", "logo", "clock", "date"),
    ("picture", "cover", "background", "device"),
)


def stand_ins(scene: Scene) -> Iterator[Scene]:
    """`scene` with ever more left out. Each has the same shots."""
    for left_out in accumulate(_SUSPECTS):
        options = {name: value for name, value in scene.given.items() if name not in left_out}
        yield Scene.of(**options | {"shots": [shot.without(set(left_out)) for shot in scene.shots]})
