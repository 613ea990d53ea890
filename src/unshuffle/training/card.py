"""The last step of training: the manifest that makes a folder a model, and its card."""

from unshuffle.models.folder import CARD, Manifest, write_manifest
from unshuffle.training.run import Run
from unshuffle.version import __version__


def publish(run: Run, manifest: Manifest, method: str) -> None:
    card = f"""\
# Model card: {manifest.name}

| | |
|---|---|
| Orders | {", ".join(f"{unit}s" for unit in manifest.scalings)} |
| Data | the training splits in `{run.data.resolve().name}` |
| Method | {method} |
| Settings | effort {run.effort:g}, seed {run.seed}, unshuffle {__version__} |

To measure it, run `unshuffle evaluate DATASET --model FOLDER` on texts that it did not train on.
It has the language, the subjects and the biases of its data.
"""
    (run.output / CARD).write_text(card, encoding="utf-8")
    write_manifest(run.output, manifest)
