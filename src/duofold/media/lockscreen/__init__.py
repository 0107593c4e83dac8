"""The built-in lock screen: a generated wallpaper, and the clock and controls that each display lays over it."""

from duofold.media.lockscreen.layout import overlay
from duofold.media.lockscreen.wallpaper import landscape

__all__ = ["landscape", "overlay"]
