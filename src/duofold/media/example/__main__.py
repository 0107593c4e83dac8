"""`python -m duofold.media.example FOLDER` draws the example app into a folder."""

import argparse
from pathlib import Path

from duofold.errors import DuofoldError
from duofold.media.example import write_app

parser = argparse.ArgumentParser(description="Draw the example app's screenshots, recordings and icon.")
parser.add_argument("folder", type=Path)
try:
    write_app(parser.parse_args().folder)
except DuofoldError as error:
    parser.exit(1, f"{error}\n")
