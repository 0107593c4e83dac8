"""`python -m duofold.web` prints the player's script, for sites that embed `<duo-fold>`."""

from duofold.web.page import player_script

print(player_script(), end="")
