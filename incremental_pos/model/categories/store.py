"""All that the category stage keeps, and how it makes room."""

import numpy as np
from attrs import evolve, frozen

from incremental_pos._native import lists
from incremental_pos._native.arrays import enlarged
from incremental_pos._native.bundle import Bundle
from incremental_pos._native.compiled import inline
from incremental_pos._native.lanes import padded
from incremental_pos._native.rng import new_rng
from incremental_pos.model.categories import FIRST_CATEGORY
from incremental_pos.model.categories.counts import NEIGHBOUR, WORD, Counts
from incremental_pos.model.categories.kmeans import Centres, new_centres
from incremental_pos.model.categories.tagger import new_tagger
from incremental_pos.model.memory.stores import FIRST_WORD
from incremental_pos.model.salience.cue import PROFILE_WIDTH
from incremental_pos.model.settings import Settings

LEADERS = 6
# The two categories of a split or a merge, and the forms of each one's commonest words, counted from 1.
EVENT = np.dtype([("split", "?"), ("sides", "i4", (2,)), ("leaders", "i4", (2, LEADERS))])
_PROGRESS = np.dtype(
    [
        *((name, "i8") for name in ("categories", "events", "rehearsed", "tried", "trials", "trials_left")),
        *((name, "f8") for name in ("rehearsal_credit", "trial_credit")),
    ]
)
_PARTNER = np.dtype([("category", "i4"), ("loss", "f4")])
_FIRST_COLUMNS = 48
# The tables that have an axis of categories, and which axes those are.
_COLUMN_AXES = {
    **dict.fromkeys(("counts.weights", "counts.tagger.context"), (1, 2)),
    **{
        f"counts.{name}": (1,)
        for name in ("totals", "sums", "squares", "around", "met", "tagger.spelling.of_trait")
    },
    **{f"counts.tagger.{name}": (0,) for name in ("prior", "barred", "scores", "spelling.sizes")},
    "counts.raw": (0, 1),
    **dict.fromkeys(("counts.count_after", "partners"), (0,)),
}


@frozen(eq=False, slots=False)
class Cues(Bundle):
    """The say of each cue in a word's category."""

    neighbours: float
    vectors: float
    spelling: float
    salience: float


@frozen(eq=False, slots=False)
class Categories(Bundle):
    counts: Counts
    halves: Centres  # Centres 2c and 2c + 1 are the candidate halves of category c.
    recent: np.ndarray  # A ring of the words last looked at, for a clusterer that kernels can't call,
    recent_count: np.ndarray  # and how many there ever were.
    partners: np.ndarray  # [category]: the one that it could merge with at least loss, as of its last trial.
    progress: np.ndarray
    events: np.ndarray  # Event n is at n % 2.
    members: np.ndarray  # The words of the categories on trial,
    half: np.ndarray  # and [word]: its half.
    beside: np.ndarray  # [word]: how often it stands beside each of the two on trial.
    rng: np.ndarray
    cues: Cues
    most: int
    context_say: float  # Of a token's neighbours, in tagging.
    finds_senses: bool
    loyalty: float
    margin: float
    rehearsal: float
    trials: float


def new_categories(settings: Settings, recent: int) -> Categories:
    most, growth = settings.most_categories or np.iinfo(np.int16).max // 2, settings.growth
    columns = min(_FIRST_COLUMNS, _most_columns(most)) if settings.clustering == "W" else _most_columns(most)
    axes = settings.embedding.dimensions * (2 if settings.embedding.context == "concatenated" else 1)
    width = padded(axes + PROFILE_WIDTH)
    others = (
        weight * settings.consolidation
        for weight in (settings.neighbours.weight, settings.spelling.weight, settings.salience.weight)
    )
    neighbours, spelling, salience = map(float, others)

    def table(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.float32)

    counts = Counts(
        tagger=new_tagger(columns, settings.spelling.weight),
        neighbours=lists.new_lists(NEIGHBOUR),
        words=np.zeros(0, WORD),
        points=table(0, width),
        parts=np.array([0, axes, axes + PROFILE_WIDTH * bool(salience)]),
        weights=table(2, columns, columns),
        totals=table(2, columns),
        raw=table(columns, columns),
        count_after=np.zeros(columns),
        pairs=np.zeros(3),
        lost_words=np.zeros(1),
        sums=table(width, columns),
        squares=table(2, columns),
        around=table(2, columns),
        around_total=table(2),
        met=np.zeros((2, columns + 1), np.uint16),
        met_count=np.zeros(2, np.int64),
        damping=settings.neighbours.damping,
    )
    # The clusterings of tokens have all their centres from the start.
    first = 1 if settings.clustering == "W" else most
    counts.tagger.barred[FIRST_CATEGORY : FIRST_CATEGORY + first] = 0
    progress = np.zeros(1, _PROGRESS)
    progress["categories"], progress["tried"], progress["rehearsed"] = first, FIRST_CATEGORY, FIRST_WORD
    return Categories(
        counts=counts,
        halves=new_centres(2 * columns, width, settings.seed),
        recent=np.zeros(recent, np.int32),
        recent_count=np.zeros(1, np.int64),
        partners=np.zeros(columns, _PARTNER),
        progress=progress,
        events=np.zeros(2, EVENT),
        members=np.zeros(0, np.int32),
        half=np.zeros(0, np.int8),
        beside=table(0, 2),
        rng=new_rng(settings.seed, "categories"),
        cues=Cues(neighbours, settings.vectors.weight, float(bool(spelling)), salience),
        most=most,
        context_say=min(settings.neighbours.weight, 1.0),
        finds_senses=settings.consolidation and settings.second_senses,
        loyalty=growth.loyalty,
        margin=growth.margin,
        rehearsal=growth.rehearsal,
        trials=growth.trials,
    )


def _most_columns(most: int) -> int:
    return padded(FIRST_CATEGORY + most + 1)


def with_columns(categories: Categories, columns: int) -> Categories:
    """The same categories in wider tables."""
    arrays, more = dict(categories.arrays()), columns - len(categories.partners)
    wider = {
        name: np.pad(arrays[name], [(0, more * (axis in axes)) for axis in range(arrays[name].ndim)])
        for name, axes in _COLUMN_AXES.items()
    }
    wider["counts.tagger.barred"][len(categories.partners) :] = -np.inf
    wider |= {name: enlarged(arrays[name], 2 * columns) for name in ("halves.points", "halves.weights")}
    return categories.with_arrays(wider)


def columns_needed(categories: Categories) -> int:
    """For one more category."""
    columns = len(categories.partners)
    full = FIRST_CATEGORY + categories.progress["categories"][0] >= columns
    return min(padded(columns * 4 // 3), _most_columns(categories.most)) if full else columns


def with_room(categories: Categories, words: int, pairs: int) -> Categories:
    """For this many words, and this many more bigrams."""
    arrays = dict(categories.arrays())
    by_word = (
        "counts.words",
        "counts.points",
        "counts.tagger.category",
        "counts.tagger.entries",
        "members",
        "half",
        "beside",
    )
    categories = categories.with_arrays({name: enlarged(arrays[name], words) for name in by_word})
    neighbours = lists.with_room(categories.counts.neighbours, 2 * words, 2 * pairs)
    return evolve(categories, counts=evolve(categories.counts, neighbours=neighbours))


@inline
def has_spare_column(categories: Categories) -> bool:
    return FIRST_CATEGORY + categories.progress[0].categories < len(categories.partners)
