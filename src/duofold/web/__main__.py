"""`python -m duofold.web` prints the player's script, for sites that embed `<duo-fold>`."""

from duofold.web.player.page import player_script

print(player_script(), end="")
