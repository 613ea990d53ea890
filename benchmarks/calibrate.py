"""Fit the shipped models' calibrations on the validation splits, and rewrite each model.json.

    python benchmarks/calibrate.py DATA -o DIR [UNIT...]

DIR holds the cached evidence, as for run.py.
"""

import argparse
from dataclasses import replace
from pathlib import Path

from harness.bench import Bench, MissingError
from harness.samples import SAMPLES, examples
from unshuffle.models.folder import read_manifest, write_manifest
from unshuffle.models.loading import SHIPPED
from unshuffle.review.calibrating import fit_calibrations
from unshuffle.units import UNITS

# A model, the numbers of pieces at which it is calibrated, and the samples that it weighs.
FITS = [
    ("book", [6, 70], ["novels", "6-chapters"]),
    ("book", [6, 30, 500], ["article-pages", "30-pages", "100-pages", "300-pages", "500-pages"]),
    ("passage", [4, 20], ["abstracts", "article-sentences", "novel-sentences", "20-sentences"]),
    ("blend", [8, 20], ["article-paragraphs", "novel-paragraphs", "20-paragraphs"]),
    ("book", [60], ["60-sentences"]),
    ("book", [60], ["60-paragraphs"]),
]


def calibrate(bench, units):
    for model, sizes, names in FITS:
        if (unit := SAMPLES[names[0]].unit) in units:
            found = [example for name in names for example in examples(bench, name)]
            fitted = fit_calibrations(found, sizes)
            manifest = read_manifest(SHIPPED / model)
            calibrations = {**manifest.calibrations, unit: fitted}
            write_manifest(SHIPPED / model, replace(manifest, calibrations=calibrations))
            print(f"Calibrated {model} for {unit}s, on {len(found):,} texts.")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("units", nargs="*", metavar="UNIT", help="default: all")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True)
    args = parser.parse_intermixed_args()
    if not set(args.units) <= set(UNITS):
        parser.error(f"a UNIT is one of {', '.join(UNITS)}")
    try:
        calibrate(Bench(args.data, args.output, "validation"), args.units or UNITS)
    except MissingError as reason:
        parser.error(str(reason))


if __name__ == "__main__":
    main()
