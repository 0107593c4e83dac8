"""What the options for the lights and the lens come to in a frame."""

from duofold.scene.scene import Scene

WIDEST_APERTURE = 0.05  # radians, seen from what is in focus: about f/2.8 on a full-frame camera with the default lens


def sweep_at(scene: Scene, progress: float) -> float:
    """The sweeping light crosses the device early in the motion, and comes back over it near the end."""
    if scene.sweep == "off" or (scene.sweep == "auto" and scene.camera != "hero"):
        return -1.0
    return -1 + 2 * max(min(progress / 0.45, (1 - progress) / 0.4, 1), 0)
