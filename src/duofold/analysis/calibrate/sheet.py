"""A contact sheet of the fitted outline over the footage."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from duofold.analysis.calibrate.appearance import View
from duofold.analysis.masks import BoundingBox, bounding_box, fit_within, inner_boundary, to_image
from duofold.media.outputs.staging import staged

COLUMNS = 4
TILE_PX = (480, 480)
MARGIN_PX = 14
CAPTION_PX = 26
OUTLINE = (255, 0, 140)


def write_sheet(path: Path, views: Sequence[View], notes: Sequence[str]) -> None:
    height, width = views[0].silhouette.shape
    box = bounding_box(np.logical_or.reduce([view.silhouette for view in views])) or BoundingBox(0, 0, width, height)
    box = BoundingBox(*np.clip(np.add(box, [-MARGIN_PX] * 2 + [MARGIN_PX] * 2), 0, [width, height] * 2).tolist())
    size = fit_within(box.size, TILE_PX)
    across, down = max(size[0], 260), size[1] + CAPTION_PX
    sheet = Image.new("RGB", (across * min(COLUMNS, len(views)), down * -(-len(views) // COLUMNS)), "#16171b")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for number, (view, note) in enumerate(zip(views, notes, strict=True)):
        tile = to_image(box.crop(view.planes))
        tile.paste(OUTLINE, mask=Image.fromarray(inner_boundary(box.crop(view.silhouette), 2)))
        x, y = number % COLUMNS * across, number // COLUMNS * down
        sheet.paste(tile.resize(size, Image.Resampling.BILINEAR), (x, y))
        pen.text((x + 8, y + size[1] + 5), f"{view.time_s:.2f} s, {view.fold_deg:.1f}°, {note}", "white", font)
    with staged(path) as draft:
        sheet.save(draft, "JPEG", quality=90, subsampling=0)
