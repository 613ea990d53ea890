"""Fit the shipped models' calibrations on validation texts, or measure them.

python benchmarks/review/calibrate.py DATA CACHE --write
python benchmarks/review/calibrate.py DATA CACHE --split test
"""

from dataclasses import replace

import numpy as np
from cases import SAMPLES, cases, parser

from unshuffle.evaluate.calibration import calibration
from unshuffle.evaluate.metrics import right_joins, right_positions
from unshuffle.models.folder import read_manifest, write_manifest
from unshuffle.models.loading import SHIPPED
from unshuffle.ordering.arranging import arrange
from unshuffle.review.calibrating import fit_calibrations
from unshuffle.solve import Constraints

# A model, the numbers of pieces at which it is calibrated, and the samples that it weighs.
FITS = [
    ("book", [6, 70], ["novels", "6 chapters"]),
    ("book", [6, 30, 500], ["article pages", "30 pages", "100 pages", "300 pages", "500 pages"]),
    ("passage", [4, 20], ["abstracts", "article sentences", "novel sentences", "20 sentences"]),
    ("blend", [8, 20], ["article paragraphs", "novel paragraphs", "20 paragraphs"]),
    ("book", [60], ["60 sentences"]),
    ("book", [60], ["60 paragraphs"]),
]


def write(args):
    for model, sizes, names in FITS:
        if chosen := set(names) & set(args.samples):
            found = [case for name in names for case in cases(args, name, "validation")]
            fitted = fit_calibrations(found, sizes)
            manifest = read_manifest(SHIPPED / model)
            calibrations = {**manifest.calibrations, SAMPLES[chosen.pop()].unit: fitted}
            write_manifest(SHIPPED / model, replace(manifest, calibrations=calibrations))


def figures(chances, right):
    found = calibration(chances, right, range(len(chances)))
    error, share, accuracy = (estimate["value"] for estimate in found.values())
    sure = "none" if accuracy is None else f"{share:.1%} | {accuracy:.1%}"
    return f"{error:.3f} | {sure}"


def measure(args, name):
    found = cases(args, name, args.split)
    if not found:
        return
    results = [arrange(case.weighed, Constraints()) for case in found]
    truths = [[case.weighed.texts[index] for index in case.truth] for case in found]
    pairs = [(result.texts, truth) for result, truth in zip(results, truths, strict=True)]
    joins = figures([r.joins for r in results], [right_joins(*pair) for pair in pairs])
    in_place = [right_positions(*pair) for pair in pairs]
    positions = figures([r.positions for r in results], in_place)
    pieces = np.mean([len(truth) for truth in truths])
    print(f"| {name} | {len(found)} | {pieces:.0f} | {joins} | {positions} |", flush=True)


def main():
    options = parser(__doc__)
    options.add_argument("--write", action="store_true", help="fit, and rewrite each model.json")
    options.add_argument("--samples", nargs="+", choices=SAMPLES, default=SAMPLES, metavar="NAME")
    args = options.parse_args()
    if args.write:
        return write(args)
    print("sample, texts, pieces; then for joins and positions: error, share sure, of those right")
    for name in args.samples:
        measure(args, name)


if __name__ == "__main__":
    main()
