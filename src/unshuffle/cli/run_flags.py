"""The flags of the commands that train: what they read, and where they write."""

import argparse
from pathlib import Path


def add_run_arguments(
    parser: argparse.ArgumentParser, output: str, needs_data: bool = True
) -> None:
    """`output` says what the folder is for."""
    add = parser.add_argument
    add("--data", type=Path, required=needs_data, metavar="DIR", help="a folder of data sets")
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help=f"{output}; name it again to go on with a stopped run",
    )
