from pathlib import Path

import numpy as np
import pytest
from starlette.testclient import TestClient

from unshuffle.core.evidence import Evidence
from unshuffle.models import loading
from unshuffle.pipeline import group
from unshuffle.separation.merging import united
from unshuffle.web.app import create_app

SLOWEST_FIRST = ["research", "pipeline", "web", "report"]


def pytest_collection_modifyitems(items):
    """So that a parallel run does not end with one worker alone on a long file."""

    def rank(item):
        folder = item.path.relative_to(Path(__file__).parent).parts[0]
        return [*SLOWEST_FIRST, folder].index(folder)

    items.sort(key=rank)


@pytest.fixture(scope="session")
def shared():
    """The folder of data sets and sample books that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the data sets, which are not part of the repository")
    return folder


class ToyModel:
    """Holds that texts go in alphabetical order, and remembers what it was shown."""

    name = "toy"

    def __init__(self):
        self.strength = 4.0
        self.shown = []

    def evidence(self, texts, unit):
        self.shown.append((list(texts), unit))
        alphabetical = sorted(set(texts))
        rank = np.array([alphabetical.index(text) for text in texts])
        ahead = rank[None, :] - rank[:, None]
        return Evidence(
            before=self.strength * np.sign(ahead) / 2,
            next=self.strength * (ahead == 1),
            first=self.strength * (rank == 0),
            last=self.strength * (rank == rank.max()),
        )


@pytest.fixture
def toy_model(monkeypatch):
    """A ToyModel, which also stands in for every model that is named and not given."""
    model, load_model = ToyModel(), loading.load_model
    loaded = load_model("sentence", model)
    loaded.language = {}  # English, as the shipped models

    def stand_in(unit, choice=None, threads=None, language="en"):
        is_named = isinstance(choice, str | Path | None)
        return loaded if is_named else load_model(unit, choice, threads, language)

    monkeypatch.setattr(loading, "load_model", stand_in)
    return model


@pytest.fixture
def toy_separation(monkeypatch):
    """Holds that the pieces of one document end in the same word."""

    def find_documents(pieces, unit, joined):
        last = [piece.text.split()[-1:] for piece in pieces]
        alike = [[i for i, word in enumerate(last) if word == own] for own in last]
        return sorted(united([*alike, *joined]), key=lambda own: (-len(own), own))

    monkeypatch.setattr(group, "find_documents", find_documents)


@pytest.fixture
def client(toy_model):
    """The web page's routes, in this process."""
    with TestClient(create_app("demo"), base_url="http://127.0.0.1:8426/api/v1") as client:
        yield client
