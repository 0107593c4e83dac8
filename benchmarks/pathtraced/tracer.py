"""A device in a photographer's studio: soft boxes round it, an even backdrop, and perhaps a floor."""

from contextlib import suppress
from itertools import groupby
from typing import Literal, NamedTuple

import mitsuba as mi
import numpy as np
from PIL import Image, ImageColor

from benchmarks.pathtraced.surfaces import Surface, joined, surfaces_of
from duofold.model.device import Device

# With the camera toward +z: the direction to each light, its width and height at unit distance, and its radiance.
SOFT_BOXES = (
    ((-0.8, 0.35, 0.55), (0.7, 1.2), 3.5),
    ((0.95, 0.2, 0.2), (0.3, 1.4), 4.0),
    ((0.0, 1.0, 0.1), (1.3, 0.9), 2.2),
    ((-0.9, 0.25, -0.35), (0.2, 1.3), 5.0),
    ((0.35, 0.3, 1.0), (0.5, 0.9), 1.0),
)
LIGHT_DISTANCE = 1500.0


class Stage(NamedTuple):
    """Colours are sRGB. A matte floor ends `floor_depth` behind the origin, which makes a horizon."""

    inner: Image.Image
    cover: Image.Image
    backdrop: str = "#f2f2f5"
    metal: str = "#d9d6cf"
    back: str = "#eeede9"
    floor: Literal["none", "matte", "mirror"] = "none"
    floor_colour: str = "#808080"
    floor_y: float = 0.0
    floor_depth: float = 1e5
    lights: float = 1.0
    lights_azimuth_deg: float = 0.0


class View(NamedTuple):
    """`axes` holds the camera's right, up and forward as rows, in the world's axes. `fov_deg` is vertical."""

    fold_deg: float
    world_from_device: np.ndarray
    eye: np.ndarray
    axes: np.ndarray
    fov_deg: float


def linear(srgb: np.ndarray) -> np.ndarray:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def encoded(light: np.ndarray) -> np.ndarray:
    """Linear light as 8-bit sRGB."""
    light = light.clip(0, 1)
    return np.rint(255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)).astype(
        np.uint8
    )


def _rgb(colour: str) -> dict:
    return {"type": "rgb", "value": linear(np.array(ImageColor.getrgb(colour)) / 255).tolist()}


def _coated(colour: str, index: float = 1.5) -> dict:
    return {"type": "plastic", "diffuse_reflectance": _rgb(colour), "int_ior": index}


def _materials(stage: Stage) -> dict[str, dict]:
    def display(picture: Image.Image) -> dict:
        texels = mi.Bitmap(linear(np.asarray(picture.convert("RGB")) / 255).astype(np.float32))
        radiance = {"type": "bitmap", "bitmap": texels, "raw": True, "wrap_mode": "clamp"}
        return {"bsdf": _coated("#000", 1.35), "emitter": {"type": "area", "radiance": radiance}}

    metal = {"type": "principled", "base_color": _rgb(stage.metal), "metallic": 1.0, "roughness": 0.22}
    return {
        "metal": {"bsdf": metal},
        "back": {"bsdf": _coated(stage.back)},
        "glass": {"bsdf": _coated("#050505", 1.35)},
        "lens": {"bsdf": {"type": "conductor", "specular_reflectance": _rgb("#2c2a55")}},
        "inner": display(stage.inner),
        "cover": display(stage.cover),
    }


def _surroundings(stage: Stage) -> dict[str, dict]:
    place = mi.ScalarTransform4f
    things = {"backdrop": {"type": "constant", "radiance": _rgb(stage.backdrop)}}
    for number, (direction, size, radiance) in enumerate(SOFT_BOXES):
        origin = LIGHT_DISTANCE * np.array(direction) / np.linalg.norm(direction)
        facing = place().rotate([0, 1, 0], stage.lights_azimuth_deg).look_at(origin.tolist(), [0, 0, 0], [0, 1, 0])
        things[f"light{number}"] = {
            "type": "rectangle",
            "to_world": facing.scale([LIGHT_DISTANCE * size[0] / 2, LIGHT_DISTANCE * size[1] / 2, 1]),
            "emitter": {"type": "area", "radiance": {"type": "rgb", "value": radiance * stage.lights}},
        }
    if stage.floor != "none":
        reach = 1e5
        lying = place().translate([0, stage.floor_y, reach - stage.floor_depth]).rotate([1, 0, 0], -90).scale(reach)
        matte = {"type": "diffuse", "reflectance": _rgb(stage.floor_colour)}
        bsdf = matte if stage.floor == "matte" else _coated(stage.floor_colour, 1.7)
        things["floor"] = {"type": "rectangle", "to_world": lying, "bsdf": bsdf}
    return things


def _mesh(surface: Surface, material: dict) -> mi.Mesh:
    properties = mi.Properties()
    for name, description in material.items():
        properties[name] = mi.load_dict(description)
    mesh = mi.Mesh(properties)
    fields = {"texcoords": mi.TensorXf(surface.uv)} if surface.uv is not None else {}
    mesh.from_fields(mi.TensorXu(surface.triangles.astype(np.uint32)), mi.TensorXf(surface.points), **fields)
    return mesh


class Tracer:
    """Traces views of one device on one stage, on an NVIDIA GPU if there is one."""

    def __init__(self, device: Device, stage: Stage, size: tuple[int, int]) -> None:
        if mi.variant() is None:
            mi.set_variant("scalar_rgb")
            with suppress(ImportError):
                mi.set_variant("cuda_ad_rgb")
        self.device = device
        materials, meshes = _materials(stage), self._meshes(90, np.eye(4))
        film = {"type": "hdrfilm", "width": size[0], "height": size[1], "pixel_format": "rgba"}

        def scene(integrator: dict, pixel: dict, things: dict) -> mi.Scene:
            sensor = {"type": "perspective", "fov_axis": "y", "near_clip": 1.0, "far_clip": 1e6, "fov": 30.0}
            sensor |= {"film": film | {"rfilter": pixel}, "sampler": {"type": "multijitter"}}
            return mi.load_dict({"type": "scene", "integrator": integrator, "camera": sensor, **things}, optimize=False)

        things = {name: _mesh(surface, materials[name]) for name, surface in meshes.items()} | _surroundings(stage)
        self._lit = scene({"type": "path", "max_depth": 5}, {"type": "gaussian", "stddev": 0.4}, things)
        self._bare = scene({"type": "depth"}, {"type": "box"}, {"all": _mesh(joined([*meshes.values()]), {})})

    def light(self, view: View, samples: int, seed: int = 0) -> np.ndarray:
        """Linear RGB, (height, width, 3)."""
        meshes = self._meshes(view.fold_deg, view.world_from_device)
        return self._traced(self._lit, meshes, view, samples, seed)[..., :3]

    def silhouette(self, view: View, samples: int = 16) -> np.ndarray:
        """The share of each pixel that the device covers."""
        whole = joined([*self._meshes(view.fold_deg, view.world_from_device).values()])
        return self._traced(self._bare, {"all": whole}, view, samples, 0)[..., 3]

    def _meshes(self, fold_deg: float, world_from_device: np.ndarray) -> dict[str, Surface]:
        surfaces = sorted(surfaces_of(self.device, fold_deg), key=lambda surface: surface.material)
        groups = groupby(surfaces, key=lambda surface: surface.material)
        return {material: joined([*group]).moved(world_from_device) for material, group in groups}

    @staticmethod
    def _traced(scene: mi.Scene, meshes: dict[str, Surface], view: View, samples: int, seed: int) -> np.ndarray:
        values = mi.traverse(scene)
        for name, surface in meshes.items():
            values[f"{name}.positions"] = mi.TensorXf(surface.points)
        _, up, forward = view.axes.tolist()
        width, height = scene.sensors()[0].film().size()
        values["camera.to_world"] = mi.ScalarTransform4f().translate(view.eye.tolist()).look_at([0, 0, 0], forward, up)
        values["camera.x_fov"] = float(2 * np.degrees(np.arctan(np.tan(np.radians(view.fov_deg / 2)) * width / height)))
        values.update()
        # About one path in a billion is not a number.
        return np.nan_to_num(np.array(mi.render(scene, spp=samples, seed=seed)))
