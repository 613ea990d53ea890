"""What each size of the reproduction trains and measures."""

from dataclasses import dataclass, field, replace

from unshuffle.models.kim2022.model import Mixing
from unshuffle.models.kim2022.windows import Lengths

ROBERTA, GPT2 = "FacebookAI/roberta-base", "openai-community/gpt2"


@dataclass(frozen=True)
class People:
    model: str = "dslim/bert-base-NER"
    tries_stanza: bool = True
    words: int = 500
    passages: int = 15
    reach: int = 100
    tags_training: bool = True  # if not, every name in a training book counts as a person


@dataclass(frozen=True)
class Recipe:
    """The defaults are those of Hugging Face's Trainer, which the paper kept."""

    rate: float = 5e-5
    batch: int = 8
    epochs: int = 3
    negatives: float = 1.0  # the share of the common class that is drawn in each epoch
    ranks: bool = False  # also learns which of a set of rivals wins
    most_examples: int | None = None  # over all epochs
    is_shallow: bool = False  # a reader in place of the encoder's layers
    table_rate: float = 0.0  # for a reader's tables of tokens
    penalty: float = 0.0  # on the sum of those tables' squares


@dataclass(frozen=True)
class Settings:
    encoders: tuple[str, ...] = (ROBERTA, GPT2)  # the first orders the books
    lengths: Lengths = field(default_factory=Lengths)
    people: People = People()
    character: Recipe = Recipe()
    edge: Recipe = Recipe()  # for first chapters, and for last
    boundary: Recipe = Recipe()
    mixing: Mixing = field(default_factory=Mixing)
    # Entry, middle and exit. F1 is that of the class whose chance is highest when so weighted.
    class_weights: tuple[float, float, float] = (1, 1, 1)
    trials: tuple[str, ...] = ()  # fine-tuned whole, for a few steps
    # These count books. None takes all that there are.
    trained: int | None = None
    tested: int | None = None
    timed: int = 20

    def recipe(self, classifier: str) -> Recipe:
        return {"character": self.character, "boundary": self.boundary}.get(classifier, self.edge)


_SHALLOW = Recipe(is_shallow=True, table_rate=3e-2, penalty=1e-5, ranks=True)
_CPU = Settings(
    (ROBERTA,),
    Lengths(mention=4096),
    People("dslim/distilbert-NER", False, words=200, passages=1, reach=20, tags_training=False),
    character=replace(_SHALLOW, rate=8e-3, batch=1024, epochs=2),
    edge=replace(_SHALLOW, rate=5e-2, batch=1024, epochs=12, table_rate=0.2, penalty=1.5e-5),
    boundary=replace(_SHALLOW, rate=1e-2, batch=128, epochs=2, negatives=0.1),
    mixing=Mixing(splits_votes=True, character_share=0.9),
    class_weights=(3, 1, 5),
    trials=(ROBERTA, GPT2),
    tested=80,
    timed=4,
)
SIZES = {
    "smoke": replace(
        _CPU,
        encoders=("sentence-transformers/all-MiniLM-L6-v2",),
        people=replace(_CPU.people, model=People.model, words=8),
        trials=(),
        trained=12,
        tested=2,
        timed=1,
    ),
    "cpu": _CPU,
    "paper": Settings(),
}
