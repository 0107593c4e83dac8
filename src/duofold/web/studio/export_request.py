"""What the Export dialog asks for, as calls of `duofold.render` and as the flags that say the same."""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, field_validator

from duofold.media.outputs.formats import FORMATS, Format
from duofold.scene.scene import Scene
from duofold.web.studio.document import Document
from duofold.web.studio.tables import as_path
from duofold.web.studio.uploads import Uploads


class Offer(NamedTuple):
    """A card in the Export dialog. `format` is a name in the table of formats, which says what it can hold."""

    format: str
    label: str
    use: str
    each_shot: bool = False

    def description(self) -> dict[str, Any]:
        """`ignores` are the options that it has no use for."""
        format = FORMATS[self.format]
        still = format.holds == "still"
        ignores = ["max_size"] * (not format.takes_max_size) + ["fps"] * (still or format.drawn_by_browser)
        return self._asdict() | {"alpha": format.alpha, "still": still, "ignores": ignores}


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
    "stills": Offer("png", "Store stills", "A PNG of each shot", each_shot=True),
}


class ExportRequest(BaseModel):
    """`still` gives the `time` or the `fold` of the frame on show, and `variant` is the one on show."""

    format: str = "mp4"
    still: dict[Literal["time", "fold"], float] = {}
    variant: str | None = None
    all_variants: bool = False

    @field_validator("format")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in OFFERED:
            raise ValueError(f"is not one of {', '.join(OFFERED)}")
        return name

    @property
    def kind(self) -> Format:
        return FORMATS[OFFERED[self.format].format]

    @property
    def fills_folder(self) -> bool:
        return self.all_variants or OFFERED[self.format].each_shot or not self.kind.suffix

    def changes(self, document: Document) -> dict[str, Any]:
        """To the document's options. It keeps a size limit for the next GIF, whatever is exported meanwhile."""
        changes: dict[str, Any] = {} if self.kind.takes_max_size else {"max_size": None}
        if document.variants and not self.all_variants:
            changes["variant"] = document.variant_or_first(self.variant)
        is_frame_on_show = self.kind.holds == "still" and not OFFERED[self.format].each_shot
        return changes | ({**self.still} if is_frame_on_show else {})

    def scene(self, document: Document, uploads: Uploads) -> Scene:
        if not document.variants:
            return document.scene(uploads).but(**self.changes(document))
        if self.all_variants:
            return document.scene_with_variants(uploads).but(**self.changes(document))
        # As a variant still, since that names the files in a folder.
        alone = document.variant_or_first(self.variant)
        table = document.table | {"variants": {alone: document.table["variants"][alone]}}
        return document.but(table).scene_with_variants(uploads).but(**self.changes(document))

    def stem(self, document: Document) -> str:
        variant = None if self.all_variants else document.variant_or_first(self.variant)
        return f"{document.stem()}-{variant}" if variant else document.stem()

    def output_flags(self, stem: str) -> list[str]:
        if self.fills_folder:
            return ["--format", self.kind.name, "-o", as_path(f"{stem}/")]
        return ["-o", as_path(stem + self.kind.suffix)]
