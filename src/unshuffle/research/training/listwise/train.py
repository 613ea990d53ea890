"""Training a list-wise model on a data folder, as the shipped ones are."""

from pathlib import Path

from tokenizers import Tokenizer

from unshuffle.core.units import Unit
from unshuffle.models.folder import Manifest, signed_name
from unshuffle.models.listwise.inputs import build_inputs
from unshuffle.models.listwise.model import NETWORK, TOKENIZER
from unshuffle.models.scaling import Scaling
from unshuffle.research.training.card import public_name, publish
from unshuffle.research.training.distributed import leader_only
from unshuffle.research.training.export import export
from unshuffle.research.training.listwise.batches import plan_batches, stack
from unshuffle.research.training.listwise.fitting import fine_tune
from unshuffle.research.training.listwise.grafting import graft
from unshuffle.research.training.listwise.mix import read_native_streams, read_streams
from unshuffle.research.training.listwise.network import ListwiseNetwork
from unshuffle.research.training.listwise.relatedness import MIXED_SHARE, fit_relatedness
from unshuffle.research.training.listwise.start import SETTINGS, first_listwise, judging_relatedness
from unshuffle.research.training.listwise.teacher import Teacher
from unshuffle.research.training.loop import Start
from unshuffle.research.training.run import DEFAULT_ENCODER, Run

SCALINGS: dict[Unit, Scaling] = {
    "sentence": Scaling(before=2.8, next=0.4),
    "paragraph": Scaling(before=3.0, next=0.5),
}
_STEPS = 10_000
_MIXED_BATCHES = 500
_PACE = 0.7  # of a network that has been trained before
_STUDENT_PACE = (
    0.3  # a teacher makes steps dear, so they are few, and must not undo the earlier ones
)


def train_listwise_model(
    run: Run, encoder: str | None, parent: Path | None = None, taught_by: str | None = None
) -> None:
    """A student also learns relatedness, which `coherence` asks of a quick model.

    With both an encoder and a parent, the parent is grafted on it, and learns other languages.
    """
    teacher = Teacher(taught_by) if taught_by else None
    streams = read_streams(run.data, is_new=not parent)
    model = first_listwise(parent, encoder or DEFAULT_ENCODER, run.seed)
    sources = {"parent": signed_name(parent)} if parent else {"encoder": encoder or DEFAULT_ENCODER}
    if (parent and encoder) or model.network.shape.is_grafted:
        streams += read_native_streams(run.data)
    if parent and encoder:
        model, sources["encoder"] = graft(model, encoder, streams, run.seed), encoder
    network, tokenizer, settings = judging_relatedness(model) if teacher else model
    sources |= {"teacher": teacher.signature} if teacher else {}
    leader_only(run.begin)(kind="listwise", **sources)

    batches = plan_batches(streams, tokenizer, settings, network.shape, run.seed)
    start = Start(network.state_dict(), _STUDENT_PACE if teacher else _PACE) if parent else None
    checkpoint = run.checkpoint("listwise")
    fine_tune(network, batches, run.scaled(_STEPS), checkpoint, run.seed, start, teacher)
    if network.relatedness:
        mixed = plan_batches(streams, tokenizer, settings, network.shape, run.seed, MIXED_SHARE)
        count = run.scaled(_MIXED_BATCHES)
        fit_relatedness(network, mixed, count, run.checkpoint("relatedness"), run.seed)
    write_model(network, tokenizer, run.output)
    named = (f"{role} {public_name(name)}" for role, name in sources.items())
    languages = sorted({each.language for each in streams}) if network.shape.is_grafted else []
    manifest = Manifest(
        "listwise", "listwise", SCALINGS, settings=vars(settings), languages=languages
    )
    leader_only(publish)(run, manifest, f"the list-wise model, with {' and '.join(named)}")


def write_model(network: ListwiseNetwork, tokenizer: Tokenizer, folder: Path) -> None:
    texts = ["It rained.", "We stayed in.", "Then it cleared."]
    example = stack([build_inputs(tokenizer, texts, SETTINGS)])
    # ALBERT has a few huge activations, which 8-bit arithmetic cannot hold beside the rest.
    is_albert = len(network.layers) < len(network.shape.layers)
    # The encoder holds nearly all the weights, so the small layers after it can stay exact.
    export(
        network,
        example,
        folder / NETWORK,
        [] if is_albert else ["MatMul"] if network.shape.is_grafted else ["Gather", "MatMul"],
        exact_below="pairs",
        storage="int8" if is_albert else "float32",
        shape=network.shape,
    )
    leader_only(tokenizer.save)(str(folder / TOKENIZER), pretty=False)
