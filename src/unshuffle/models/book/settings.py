"""The numbers that were tuned with a whole-book model's weights. They are kept in its manifest."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RunSettings:
    """For the second reading of a stack of pages."""

    longest: int  # pages, so that one wrong join misplaces few of them
    most: int  # runs; the chapter network's cost grows with the cube
    before_weight: float  # of the chapter network's; a page's joins count far above a chapter's
    least_chances: tuple[float, ...] = (0.8, 0.55, 0.25)  # of a join in a run, round by round
    many: int = 45  # runs, from which the chapter network has its full say
    # For a join within a chapter, and for one between two: the weights of the page network, the
    # chapter network, the break reader, and a pause on both sides.
    within: tuple[float, float, float, float] = (0.65, 2.0, 0.75, 0.6)
    between: tuple[float, float, float, float] = (0.3, 1.9, 0.45, 1.6)


@dataclass(frozen=True)
class BookSettings:
    """Lengths are in tokens. The networks take a fixed number of tables, so tuples keep theirs."""

    function_words: int  # the lexicon's commonest: marks, function words, titles such as "Mr"
    ending_buckets: int  # for words that it lacks
    name_share: float  # of a name's uses have a capital
    common_words: int  # a word this common tells nothing once many pieces have it
    most_holders: int  # pieces, of an item that is not a name
    mention_reach: int  # on either side of a mention, read in order
    stretch: int  # each of the bags of words that tell of the wider scene
    stretch_reach: int  # bags on either side
    context_words: int  # the rest are known only by their case, and by how many pieces have them
    holder_bands: tuple[int, ...]
    break_width: int  # at each edge, for the break reader
    edge_widths: tuple[int, int, int, int]
    scene_width: int  # the one of those that is also set against whole pieces
    phrase_lengths: tuple[int, int]
    most_phrase_holders: int
    position_words: int
    position_width: int
    break_reading_weight: float  # among the position regressions' features
    scene_words: int
    fades: tuple[int, int, int]  # from the break, at which a word counts for about a third
    fades_read: int  # beyond this many, a word counts for too little to be worth reading
    name_fades: tuple[int, int]
    ridges: tuple[float, float]  # for names and for other words
    runs: RunSettings
    tells_pauses: bool = False  # whether the page network was trained with `pause_facts`
    dashes_open_speech: bool = False
    # In a language that it hardly knows, the weights of the break reader and of `own_break_scores`.
    unseen_weights: tuple[float, float] = (1.0, 0.0)
