"""Print the processor time that reading takes for a novel, and for one ten times as long."""

import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from markup_books import epub, load, paragraph, prose, run, word, xhtml

PARAGRAPHS = [" ".join(map(prose, range(n, n + 4))) for n in range(50)]


def books(chapters):
    numbers = range(1, chapters + 1)
    html = "".join(f"<p>{text} <i>Never.</i></p>\n" for text in PARAGRAPHS)
    markdown = "".join(f"{text} *Never.*\n\n" for text in PARAGRAPHS)
    runs = "".join(paragraph(run(f"{text} ") + run("Never.", "<w:i/>")) for text in PARAGRAPHS)
    return {
        "a.md": "".join(f"# Chapter {n}\n\n{markdown}" for n in numbers),
        "a.html": xhtml("".join(f"<h2>Chapter {n}</h2>{html}" for n in numbers)),
        "a.epub": epub({f"{n}.xhtml": f"<h2>Chapter {n}</h2>{html}" for n in numbers}),
        "a.docx": word("".join(paragraph(f"Chapter {n}") + runs for n in numbers)),
    }


if __name__ == "__main__":
    for name, data in books(2).items():
        load(name, data)  # so that imports are not timed
    for chapters in (35, 350):
        for name, data in books(chapters).items():
            start = time.process_time()
            pieces = load(name, data).pieces
            seconds = time.process_time() - start
            words = sum(len(piece.text.split()) for piece in pieces)
            print(f"{name[2:]:5}{len(pieces):4} chapters{words:10,} words{seconds:6.2f} s")
