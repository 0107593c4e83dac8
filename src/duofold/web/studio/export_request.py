"""What the Export dialog asks for, as calls of `duofold.render` and as the flags that say the same."""

from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, field_validator

from duofold.media.outputs.formats import FORMATS, Format
from duofold.scene.timeline import Timeline
from duofold.web.studio.document import Document, as_path
from duofold.web.studio.uploads import Uploads

SAME_FOLD_DEG = 0.05  # the player's tables are this near to the timeline


class Offer(NamedTuple):
    """A card in the Export dialog. `format` is a name in the table of formats, which says what it can hold."""

    format: str
    label: str
    use: str

    def description(self) -> dict[str, Any]:
        """`ignores` are the options that it has no use for."""
        format = FORMATS[self.format]
        still = format.holds == "still"
        ignores = ["max_size"] * (not format.takes_max_size) + ["fps"] * (still or format.drawn_by_browser)
        return {"label": self.label, "use": self.use, "alpha": format.alpha, "still": still, "ignores": ignores}


OFFERED = {
    "mp4": Offer("mp4", "MP4", "Plays everywhere"),
    "webm": Offer("webm", "WebM", "Safari drops its alpha"),
    "mov": Offer("mov", "ProRes", "For video editors"),
    "gif": Offer("gif", "GIF", "For READMEs and chat"),
    "webp": Offer("webp", "WebP", "Animated, with alpha"),
    "html": Offer("html", "Web page", "Interactive, one file"),
    "web": Offer("web", "Web embed", "For your site, zipped"),
    "png": Offer("png", "PNG", "The frame on show"),
    "jpg": Offer("jpg", "JPEG", "The frame on show"),
    "frames": Offer("frames", "PNG frames", "All of them, zipped"),
}


class Playhead(BaseModel):
    """The frame on show. Its fold may be one that the film does not have at that time, if the user set it."""

    model_config = ConfigDict(allow_inf_nan=False)

    time: float
    fold: float


class ExportRequest(BaseModel):
    format: str = "mp4"
    playhead: Playhead | None = None
    variant: str | None = None

    @field_validator("format")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in OFFERED:
            raise ValueError(f"is not one of {', '.join(OFFERED)}")
        return name

    @property
    def kind(self) -> Format:
        return FORMATS[OFFERED[self.format].format]

    def changes(self, document: Document, uploads: Uploads) -> dict[str, Any]:
        """To the document's options. It keeps a size limit for the next GIF, whatever is exported meanwhile."""
        changes: dict[str, Any] = {} if self.kind.takes_max_size else {"max_size": None}
        if self.kind.holds != "still" or self.playhead is None:
            return changes
        time_s, fold = self.playhead.time, self.playhead.fold
        scene = document.scene(uploads, self.variant, without_missing=True)
        recording_s = max((uploads[link.upload].seconds for link in document.files.values()), default=0.0)
        timeline = Timeline(scene, recording_s)
        set_by_hand = abs(timeline.at(time_s).fold_deg - fold) > SAME_FOLD_DEG
        same_frame = not recording_s and abs(timeline.at_fold(fold).progress - timeline.at(time_s).progress) < 1e-4
        if set_by_hand or same_frame:
            return changes | {"fold": round(fold, 2)}
        return changes | {"time": min(round(time_s, 4), timeline.length_s)}

    def output_flags(self, document: Document, stem: str) -> list[str]:
        if self.kind.suffix:
            return ["-o", as_path(stem + self.kind.suffix)]
        return ["--format", self.kind.name, "-o", as_path(f"{stem}/")]
