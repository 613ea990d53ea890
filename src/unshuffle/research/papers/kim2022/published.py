"""The figures that Kim and Skiena report, in hundredths as they give them."""

from unshuffle.research.papers.kim2022.search import (
    BEST,
    BOUNDARY,
    CHARACTER,
    ENDS,
    UNSPLIT,
    from_path,
    from_random,
    with_topic,
)
from unshuffle.research.papers.kim2022.settings import GPT2, ROBERTA

# Their "Tau" column is left out: it is not Kendall's tau (see docs/papers.md).
_METRICS = ("exact", "accuracy", "spearman", "rouge_s", "lcs")
_ORDERING = {
    "random": (0.00, 5.71, -0.19, 50.14, 33.59),
    CHARACTER: (0.78, 18.01, 55.25, 72.02, 49.70),
    BOUNDARY: (1.66, 10.21, 10.50, 56.59, 47.44),
    ENDS: (3.16, 18.15, 28.50, 63.16, 52.24),
    with_topic(0): (0.28, 6.80, 0.03, 50.14, 36.90),
    with_topic(0.25): (3.22, 19.99, 32.45, 64.66, 53.10),
    with_topic(0.5): (3.72, 20.54, 33.49, 65.25, 54.27),
    with_topic(0.75): (3.94, 20.61, 32.90, 65.14, 54.44),
    from_random(0): (0.33, 11.93, 17.87, 58.12, 46.21),
    from_random(0.25): (1.33, 19.91, 57.29, 73.51, 54.16),
    from_random(0.5): (1.33, 19.85, 57.38, 73.50, 54.15),
    from_random(0.75): (1.48, 19.92, 57.76, 73.70, 54.24),
    from_path(0): (3.89, 20.58, 32.84, 65.11, 54.40),
    from_path(0.25): (1.39, 22.01, 59.20, 74.47, 55.36),
    from_path(0.5): (1.55, 22.05, 59.17, 74.42, 55.21),
    from_path(0.75): (1.50, 21.68, 59.49, 74.52, 55.16),
    from_path(1): (1.28, 21.41, 58.50, 73.70, 51.99),
}
_ORDERING |= {BEST: _ORDERING[from_path(0.75)], UNSPLIT: _ORDERING[CHARACTER]}

ALWAYS, GUESSING = "always this class", "guessing by frequency"
# F1, precision, recall and accuracy, as far as they are given.
_CLASSIFIERS: dict[str, dict[str, tuple[float, ...]]] = {
    "entry": {
        ROBERTA: (52.45, 43.71, 65.58),
        GPT2: (33.29, 57.96, 23.35),
        ALWAYS: (15.67,),
        GUESSING: (8.56,),
    },
    "middle": {
        ROBERTA: (87.20, 91.21, 83.52),
        GPT2: (91.28, 85.58, 97.80),
        ALWAYS: (90.71,),
        GUESSING: (82.97,),
    },
    "exit": {
        ROBERTA: (41.33, 36.30, 47.99),
        GPT2: (24.31, 69.17, 14.75),
        ALWAYS: (15.67,),
        GUESSING: (8.55,),
    },
    "first chapter": {ROBERTA: (52.8, 58.0, 48.4, 96.1), GPT2: (52.3, 56.3, 48.8, 96.3)},
    "last chapter": {ROBERTA: (65.7, 74.6, 58.7, 97.2), GPT2: (56.0, 74.0, 45.0, 96.8)},
    "boundary, over all pairs": {
        ROBERTA: (27.86, 66.74, 17.61, 96.57),
        GPT2: (30.50, 54.08, 21.24, 96.36),
        GUESSING: (3.69,),
    },
    "boundary, mean over books": {
        ROBERTA: (23.78, 57.17, 17.03, 94.81),
        GPT2: (26.09, 50.13, 20.60, 94.55),
        GUESSING: (4.03,),
    },
}

AMONG_THE_TOP = {"first": {1: 0.577, 3: 0.737, 5: 0.802}, "last": {1: 0.675, 3: 0.817, 5: 0.875}}


def ordering(method: str) -> dict[str, float]:
    figures = {name: n / 100 for name, n in zip(_METRICS, _ORDERING[method], strict=True)}
    return figures | {"tau": 2 * figures["rouge_s"] - 1}


def classifier(task: str, model: str) -> list[float | None]:
    """Any encoder but GPT-2 is set beside their RoBERTa."""
    if model not in (ALWAYS, GUESSING):
        model = GPT2 if "gpt2" in model else ROBERTA
    return [*(n / 100 for n in _CLASSIFIERS[task].get(model, ())), *[None] * 4][:4]
