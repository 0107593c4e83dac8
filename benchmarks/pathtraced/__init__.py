"""A physically based second opinion: any device, path-traced by Mitsuba 3 (`pip install -e '.[bench]'`).

The surfaces are built from a `Device`'s figures alone. Nothing here uses duofold's meshes, hinge or shaders.
"""
