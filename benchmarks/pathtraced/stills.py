"""duofold's stills beside path-traced ones of the same poses and cameras, to judge the lighting by eye.

Usage: python -m benchmarks.pathtraced.stills LIGHT_APP DARK_APP -o sheet.jpg [--device NAME] [--width N] [--samples N]
"""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.pathtraced.tracer import Stage, Tracer, View, encoded
from duofold import Film, Scene

VIEWS = [
    {"pose": "book", "fold": 56},
    {"pose": "laptop", "fold": 70},
    {"fold": 118, "projection": "surface"},
    {"fold": 40, "eye": (120, 60, -300), "target": (0, 0, 0), "fov": 30},
    {"fold": 180, "eye": (130, 110, -130), "target": (52, 40, 0), "fov": 20},
]
LIGHT = {"finish": "white", "background": "#f2f2f5"}
DARK = {"finish": "night", "background": "#0d0f14", "floor": "mirror"}


def both_ways(scene: Scene, samples: int) -> np.ndarray:
    """duofold's still, and on its right the path tracer's."""
    with Film(scene) as film:
        ours, state, displays = film.frame(0)[..., :3], film.prepared.state(film.timeline.at(0)), film.prepared.displays
        pose, camera = state.pose, state.camera
        sizes = [tuple(side // 2 for side in display.screenshot) for display in (pose.device.inner, pose.device.cover)]
        inner, cover = (
            Image.fromarray(source.picture(0, size))
            for source, size in zip((displays.inner, displays.cover), sizes, strict=True)
        )
    world_from_device = np.eye(4)
    world_from_device[:3, :3] = pose.world_from_device[:3, :3]
    fov_deg = 2 * np.degrees(np.arctan(scene.size[1] / 2 / camera.focal_px(scene.size)))
    stage = Stage(inner, cover, scene.background, *state.finish, floor_y=pose.bounds.shadow[0, 1])
    stage = stage._replace(lights_azimuth_deg=np.degrees(np.arctan2(-camera.axes[2, 0], -camera.axes[2, 2])))
    if scene.floor == "mirror":  # a dark metal needs a paler tint than duofold's, whose lights make up for it
        stage = stage._replace(floor="mirror", floor_colour="#08090c", metal="#6a7890")
    else:  # the soft boxes add to the backdrop's light, so both are turned down
        stage = stage._replace(floor="matte", floor_colour="#bdbdc0", backdrop="#c8c8cb", lights=0.6)
    view = View(pose.fold_deg, world_from_device, np.array(camera.eye), camera.axes, fov_deg)
    return np.hstack([ours, encoded(Tracer(pose.device, stage, scene.size).light(view, samples))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", type=Path, nargs=2, help="a light screenshot and a dark one")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--device")
    parser.add_argument("--width", type=int, default=960, help="of each still")
    parser.add_argument("--samples", type=int, default=64, help="paths for each pixel")
    args = parser.parse_args()
    shared = {"size": (args.width, args.width * 2 // 3), "device": args.device}
    themes = [theme | {"picture": app, "cover": app} for theme, app in zip((LIGHT, DARK), args.apps, strict=True)]
    rows = [[both_ways(Scene.of(**shared, **theme, **view), args.samples) for theme in themes] for view in VIEWS]
    Image.fromarray(np.vstack([np.hstack(row) for row in rows])).save(args.output, quality=92)


if __name__ == "__main__":
    main()
