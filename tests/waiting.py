"""How long a test waits before it takes something to have hung.

It says nothing of speed: a shared virtual machine can stand still for minutes, and its clock runs on.
"""

DEADLINE_S = 600
