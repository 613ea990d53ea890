"""Render pages of a PDF to images, shuffle them, and restore them through OCR.

    python benchmarks/scan.py BOOK.pdf

It runs `unshuffle order` twice: on whole pages, and on pages with their numbers cropped off.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from itertools import combinations, pairwise
from pathlib import Path

import pypdfium2 as pdfium

from unshuffle.segment.page_furniture import find_furniture

CLEARANCE = 2  # points between a cropped line and the new edge


def number_margins(page):
    """How much to cut from the page's foot and top to lose a printed number there."""
    layer = page.get_textpage()
    boxes = [layer.get_rect(index) for index in range(layer.count_rects())]
    lowest, highest = min(boxes, key=lambda box: box[1]), max(boxes, key=lambda box: box[3])
    return lowest[3] + CLEARANCE, page.get_height() - highest[1] + CLEARANCE


def render(pages, furniture, folder, *, dots_per_inch, cropped):
    for place, (page, found) in enumerate(zip(pages, furniture, strict=True)):
        crop = (0, 0, 0, 0)
        if cropped and found.furniture:
            foot, top = number_margins(page)
            crop = (0, foot * (len(found.furniture) > found.top), 0, top * (found.top > 0))
        image = page.render(scale=dots_per_inch / 72, crop=crop, grayscale=True).to_pil()
        image.save(folder / f"scan-{place:04}.png")


def restore(folder):
    command = [sys.executable, "-m", "unshuffle", "order", str(folder), "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def describe(true_places):
    count = len(true_places)
    exact = sum(place == true for place, true in enumerate(true_places))
    joined = sum(b == a + 1 for a, b in pairwise(true_places))
    signs = [1 if a < b else -1 for a, b in combinations(true_places, 2)]
    return (
        f"{exact}/{count} in their exact place, {joined}/{count - 1} neighbours joined, "
        f"tau {sum(signs) / len(signs):.2f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pdf", type=Path, help="a PDF with a text layer and printed page numbers")
    parser.add_argument("--pages", type=int, default=30, help="how many (default: 30)")
    parser.add_argument("--first", type=int, help="the first page (default: take the middle)")
    parser.add_argument("--dpi", type=int, default=200, help="dots an inch (default: 200)")
    parser.add_argument("--seed", type=int, default=0, help="of the shuffle (default: 0)")
    args = parser.parse_args()

    book = pdfium.PdfDocument(args.pdf)
    start = (len(book) - args.pages) // 2 if args.first is None else args.first - 1
    if args.pages < 2 or not 0 <= start <= len(book) - args.pages:
        parser.error(f"choose two or more of the {len(book)} pages")
    shuffle = random.Random(args.seed).sample(range(args.pages), args.pages)
    pages = [book[start + true_place] for true_place in shuffle]
    # PDFium marks a hyphen that ends a line, and leaves out the break.
    texts = [page.get_textpage().get_text_range().replace("\ufffe", "-\n") for page in pages]
    furniture = find_furniture(texts)
    if not any(page.number for page in furniture):
        parser.error("these pages have no printed numbers to crop")

    print(f"{args.pdf.name}, pages {start + 1} to {start + args.pages}, {args.dpi} dots an inch")
    for name, cropped in (("with page numbers", False), ("numbers cropped off", True)):
        with tempfile.TemporaryDirectory() as folder:
            render(pages, furniture, Path(folder), dots_per_inch=args.dpi, cropped=cropped)
            began = time.monotonic()
            order = restore(folder)["order"]
            seconds = time.monotonic() - began
        print(f"{name}: {describe([shuffle[place] for place in order])} ({seconds:.0f} s)")


if __name__ == "__main__":
    main()
