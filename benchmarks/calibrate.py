"""Fit the shipped models' calibrations on the validation splits, and rewrite each model.json.

    python benchmarks/calibrate.py DATA -o DIR [NAME...]

DIR holds the cached evidence, as for run.py. Several commands may run at once.
"""

import argparse
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.bench import Bench, MissingError
from harness.locking import locked
from harness.samples import SAMPLES, examples
from measures.languages import examples_in
from unshuffle.models.folder import read_manifest, write_manifest
from unshuffle.models.loading import SHIPPED
from unshuffle.research.corpora.native.sources import LEARNT_LANGUAGES
from unshuffle.review.calibrating import fit_calibrations, fit_coherence
from unshuffle.review.coherence import SETTINGS_FOLDER

UNBROKEN = ["article-pages", "30-pages", "100-pages", "300-pages"]
PRINTED = ["30-printed-pages", "100-printed-pages", "printed-novels"]
SENTENCES = ["everyday", "stories", "abstracts", "article-sentences", "novel-sentences"]
PARAGRAPHS = ["article-paragraphs", "novel-paragraphs"]
LONG_SENTENCES = ["60-sentences"]
LONG_PARAGRAPHS = ["40-paragraphs", "100-paragraphs"]


def calibrate(name, folder, sizes, samples, bench):
    """`name` is the shipped model that scores the samples, and `folder` keeps the calibration."""
    unit = SAMPLES[samples[0]].unit
    found = [example for sample in samples for example in examples(bench, sample, name)]
    fitted = fit_calibrations(found, sizes)
    rewrite(bench, SHIPPED / folder, "calibrations", lambda old: {**old, unit: fitted})


def calibrate_languages(unit, folder, sizes, most, bench):
    """Sets far larger or smaller than these keep the calibration of the English model."""
    fitted = fit_calibrations(examples_in(bench, unit, most), sizes)
    rewrite(
        bench,
        SHIPPED / folder,
        "calibrations",
        lambda old: {**old, unit: dict(sorted({**old[unit], **fitted}.items()))},
    )


def calibrate_coherence(bench):
    weights = {}
    books = [["article-pages"], ["6-chapters"]]  # the fewest pieces, as each costs a reading
    for samples in (SENTENCES, PARAGRAPHS, *books):
        found = [examples(bench, sample) for sample in samples]
        weights[SAMPLES[samples[0]].unit] = fit_coherence(found)
    rewrite(bench, SETTINGS_FOLDER, "settings", lambda old: {**old, "coherence": weights})


def calibrate_foreign_coherence(bench):
    kinds = [examples_in(bench, "sentence", 16, [code]) for code in LEARNT_LANGUAGES]
    fitted = {"foreign_coherence": {"sentence": fit_coherence(kinds)}}
    rewrite(bench, SETTINGS_FOLDER, "settings", lambda old: old | fitted)


def rewrite(bench, folder, field, change):
    if not bench.quick:
        with locked(folder):
            manifest = read_manifest(folder)
            write_manifest(folder, replace(manifest, **{field: change(getattr(manifest, field))}))


# The model, the folder, the numbers of pieces at which it is calibrated, and the samples.
CALIBRATIONS = {
    "chapters": (None, "book", [6, 70], ["all-novels", "6-chapters"]),
    "pages": (None, "book", [6, 30, 300], [*UNBROKEN, *PRINTED]),
    "careful-sentences": ("careful", "careful", [4, 20], [*SENTENCES, "20-sentences"]),
    "careful-paragraphs": ("careful", "careful", [8, 20], [*PARAGRAPHS, "20-paragraphs"]),
    # The student orders few sentences alone, and many together with the whole-book model.
    "fast-sentences": ("fast", "minilm", [4, 20], [*SENTENCES, "20-sentences"]),
    "fast-long-sentences": ("fast", "fast", [60], LONG_SENTENCES),
    "fast-paragraphs": ("fast", "fast", [8, 60], [*PARAGRAPHS, "20-paragraphs", *LONG_PARAGRAPHS]),
}
FITS = {name: partial(calibrate, *fit) for name, fit in CALIBRATIONS.items()}
# The unit, the folder, the numbers of pieces, and the most texts of each language.
FOR_LANGUAGES = [
    ("chapter", "book-multilingual", [6, 70], None),
    ("page", "book-multilingual", [30], 8),
    ("sentence", "minilm-multilingual", [4], None),
    ("paragraph", "multilingual", [8], 20),
]
FITS |= {f"foreign-{fit[0]}s": partial(calibrate_languages, *fit) for fit in FOR_LANGUAGES}
# Last, since these build on the others.
FITS["coherence"] = calibrate_coherence
FITS["foreign-coherence"] = calibrate_foreign_coherence


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(FITS)}; default: all")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True)
    parser.add_argument("--quick", action="store_true", help="a few texts each, and write nothing")
    args = parser.parse_intermixed_args()
    if not set(args.names) <= set(FITS):
        parser.error(f"a NAME is one of {', '.join(FITS)}")
    try:
        for name in args.names or FITS:
            FITS[name](Bench(args.data, args.output, "validation", args.quick))
            print(f"Fitted {name}.", flush=True)
    except MissingError as reason:
        parser.error(str(reason))


if __name__ == "__main__":
    main()
