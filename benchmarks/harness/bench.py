"""A benchmark, what it is given, and what it yields."""

import shutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from harness.cache import CachedModel
from unshuffle.core.units import UNITS

ROOT = Path(__file__).resolve().parents[2]


class Row(NamedTuple):
    """Cells for one row of a table, by the heads of their columns."""

    table: str
    label: str  # the row's first cell
    cells: dict[str, str]


class MissingError(Exception):
    """A tool or a file that a benchmark needs is not there."""


@dataclass(frozen=True)
class Bench:
    data: Path
    output: Path
    split: str = "test"
    quick: bool = False

    def size(self, full, quick):
        return quick if self.quick else full

    def file(self, name):
        if not (self.data / name).exists():
            raise MissingError(f"there is no {self.data / name}")
        return self.data / name

    def data_set(self, folder, split=None):
        """`split` names another split to test on."""
        if split and self.split not in ("test", split):
            raise MissingError(f"`{split}` is only for testing")
        return self.file(f"{folder}/{split or self.split}.jsonl.xz")

    def model(self, unit, name=None, language="en"):
        return CachedModel(unit, self.output / "evidence", name, language)


@dataclass(frozen=True)
class Benchmark:
    name: str  # it starts with the unit, if the figures depend on that unit's shipped model
    minutes: float  # roughly, on one core, and after the benchmarks listed before it
    measure: Callable[[Bench], Iterable[Row | str]]  # a string is Markdown for no table
    pieces: int = 2  # to a text, where there are enough to change which model is asked
    model: str | None = None  # a shipped name, if it is not the default that is measured
    language: str = "en"

    @property
    def unit(self):
        unit = self.name.partition("s/")[0]
        return unit if unit in UNITS else None

    def is_called(self, name):
        return f"/{name.strip('/')}/" in f"/{self.name}/"


def need_packages(*packages, extra):
    for package in packages:
        if find_spec(package) is None:
            raise MissingError(f"it needs {package}, from the `{extra}` extra")


def need_program(program):
    if shutil.which(program) is None:
        raise MissingError(f"it needs the program {program}")
