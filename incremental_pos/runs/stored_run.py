"""A stored run, to look at."""

import re
import warnings
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, pairwise
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from incremental_pos import base
from incremental_pos.ages import format_age, parse_age
from incremental_pos.corpus.block import Block
from incremental_pos.corpus.passage import utterances_of
from incremental_pos.corpus.readers.text import utterances_in
from incremental_pos.corpus.utterance import Utterance, spell
from incremental_pos.errors import InputError, RunError, SettingError
from incremental_pos.learners.registry import Code
from incremental_pos.runs.child_speech import ChildSpeech
from incremental_pos.runs.files import writing
from incremental_pos.runs.folder import RunFolder, record_as_json
from incremental_pos.runs.new_input import read_blocks, selection_for_tagging
from incremental_pos.runs.points import (
    CURVE_COLUMNS,
    LINEAGE_COLUMNS,
    TAG_CURVE_COLUMNS,
    Place,
    Point,
    curve_rows,
    data_frame,
    lineage_rows,
    tag_curve_rows,
)
from incremental_pos.runs.record import FORMAT_VERSION
from incremental_pos.runs.replay import Replay, Snapshots
from incremental_pos.runs.schedule import AGE_TOLERANCE
from incremental_pos.runs.store import LearnerStore
from incremental_pos.runs.word2vec import holds_vectors_of, word2vec_lines

if TYPE_CHECKING:
    import pandas as pd

Age = str | float
_SLOT = re.compile(r"(?<!\w)_+(?!\w)")  # Not the underscore of a compound such as lots_of.
_BY_NUMBER = "Choose a snapshot by its number instead (--snapshot)."


class WordAt(NamedTuple):
    snapshot: int
    age_months: float | None
    utterances: int
    tokens: int
    frequency: float
    category: int


class StoredRun:
    """All of `Trajectory` but its chart, which belongs to a higher layer."""

    def __init__(self, path: Path, learner: str | Code | None = None) -> None:
        self.path = path
        self.folder = RunFolder(path.absolute())
        self._record = self.folder.read_record()
        self.finished = self._record.finished
        self.tag_names = self._record.tag_names
        self.settings = self._record.settings
        named = learner if learner is None or isinstance(learner, Code) else Code.named(learner)
        self._store = LearnerStore(self.folder, self._record.learner, named)
        self.replay = Replay(self.folder, self._record, self._store)
        self.snapshots = Snapshots(self._record, self._store, self.replay)
        self.stored = [number for number in self._record.stored if number < len(self.snapshots)]

    @classmethod
    def open(cls, run: "Self | str | PathLike[str]", learner: str | None = None) -> Self:
        """With a warning if the run is unfinished. One that is open already is returned as it is."""
        if not isinstance(run, str | PathLike):
            return run
        opened = cls(Path(run), learner)
        if not opened.finished:
            warnings.warn(opened.unfinished_notice(), stacklevel=3)
        return opened

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.snapshots)} snapshots in {self.path}>"

    def unfinished_notice(self) -> str:
        done, planned = len(self.snapshots), len(self._record.stops)
        return f"The run in {self.path} isn't finished: it has {done} of {planned} snapshots."

    @property
    def record(self) -> dict[str, Any]:
        """The contents of run.json."""
        return record_as_json(self._record)

    @cached_property
    def points(self) -> list[Point]:
        """Each snapshot's age, amount of input and scores."""
        stored = self.folder.read_points(self._record, len(self.snapshots))
        # While transcripts are being added, some scores are still of the earlier held-out sample.
        length = self._record.read.utterances
        return [point if point.input_utterances == length else point.without_heldout() for point in stored]

    @cached_property
    def curve(self) -> "pd.DataFrame":
        """One row for each snapshot, scope and metric."""
        return data_frame(curve_rows(self.points), CURVE_COLUMNS)

    @cached_property
    def tag_curve(self) -> "pd.DataFrame":
        """One row for each snapshot, scope, gold tag and metric."""
        return data_frame(tag_curve_rows(self.points), TAG_CURVE_COLUMNS)

    @cached_property
    def lineage(self) -> "pd.DataFrame":
        """One row for each split or merge of categories. It is empty for a learner that records none."""
        return data_frame(lineage_rows(self.points), LINEAGE_COLUMNS)

    @cached_property
    def first_uses(self) -> dict[str, Place]:
        """Each word that the child said, with its `age_months` and the input's size when it first did."""
        return self.folder.read_first_uses() if self._record.child.utterances else {}

    def child_speech(self) -> tuple[ChildSpeech, list[int]]:
        """What the child said, and how many of those utterances had been said by each snapshot."""
        if not len(speech := self.replay.child):
            raise InputError(
                f"The child says nothing in the input of {self.path}. Only input that names its speakers, "
                "such as CHAT, can have a target child's own speech."
            )
        last = self._record.stops[-1]
        return speech, [speech.said_by(p.utterances, p.age_months, p.utterances == last) for p in self.points]

    @property
    def heldout(self) -> tuple[Block, np.ndarray, list[str]]:
        """The scored sample, each token's tag number (-1 for none), and the tags' names."""
        sample = self.folder.read_sample()
        return sample.block, sample.tags, self.tag_names

    def confusion(self, snapshot: int = -1) -> np.ndarray:
        """Tokens by category (rows) and tag (columns, as in `tag_names`)."""
        if (number := self.number(snapshot=snapshot)) in self.stored:
            return self.folder.read_confusion(number)
        return self.confusion_of(self.snapshots[number], self._record.stops[number])

    def confusion_of(self, snapshot: base.Snapshot, utterances: int) -> np.ndarray:
        """The same for a replayed snapshot, which has heard this many utterances."""
        from incremental_pos.evaluation.counts import ScoredTokens, confusion_table  # These bring in numba.

        scored = [self.folder.read_sample()]
        if self.settings["scores.seen"] and self.tag_names:
            scored.append(self.replay.heard_by(utterances))
        scopes = [
            ScoredTokens(g.block.tokens, g.tags, base.checked_tag(snapshot, g.block), True) for g in scored
        ]
        return confusion_table(scopes, snapshot.n_categories, len(self.tag_names))

    def number(self, age: Age | None = None, snapshot: int | None = None) -> int:
        """The number of the last snapshot that is no older than `age`; by default, of the last of all."""
        count = len(self.snapshots)
        if not count:
            raise InputError(f"{self.unfinished_notice()} Use learn --resume.")
        if age is not None and snapshot is not None:
            raise SettingError("Give either an age or a snapshot's number, not both.")
        if age is not None:
            return self._number_at(parse_age(age))
        if snapshot is not None and not -count <= snapshot < count:
            raise SettingError(f"{self.path} has snapshots 0 to {count - 1}, not {snapshot}.")
        return (-1 if snapshot is None else snapshot) % count

    def at(self, age: Age | None = None, *, snapshot: int | None = None) -> base.Snapshot:
        """The last snapshot that had heard nothing after `age`, which is "2;6" or a number of months."""
        return self.snapshots[self.number(age, snapshot)]

    def place(self, at: Age | None = None, *, snapshot: int | None = None) -> Place:
        """How far the learner had come at an age, exactly, or at a snapshot; by default, at the last."""
        if at is None or snapshot is not None:
            point = self.points[self.number(at, snapshot)]
            return Place(point.utterances, point.tokens, point.age_months)
        months = parse_age(at)
        self._check_ages()
        last = self.points[-1] if self.finished else None
        if last and last.age_months is not None and parse_age(last.age_months) <= months + AGE_TOLERANCE:
            return self.place()
        return self.replay.place_at(months)

    def learner(self, at: Age | None = None, *, snapshot: int | None = None) -> base.Learner:
        """A new copy of the learner. Feeding it leaves the run as it is.

        Args:
            at: An age, such as "2;6". The learner has heard all the input up to it, and nothing later.
            snapshot: A snapshot's number. With neither, the learner is that of the last checkpoint.
        """
        if at is None and snapshot is None:
            return self._store.read_checkpoint().learner
        return self.learner_after(self.place(at, snapshot=snapshot).utterances)

    def learner_after(self, utterances: int) -> base.Learner:
        """A new copy of the learner as it was after this many utterances."""
        if self.finished and utterances == self._record.learned.utterances:
            return self.learner()
        return self.replay.learner_after(utterances).copy()

    def words(self, text: str) -> list[str]:
        """Typed text, as this run's learner would have received it."""
        with_punctuation = self.settings["input.pretokenized"] or self.settings["input.keep_punctuation"]
        selection = selection_for_tagging(self.settings, {"pretokenized": with_punctuation})
        return [word for utterance in utterances_in(text, selection) for word in utterance]

    def slot(self, text: str) -> tuple[list[str], list[str]]:
        """The words before and after the _ in a text such as "look at the _"."""
        if len(sides := _SLOT.split(text)) != 2:
            raise SettingError(f'{text!r} must be words, one of them _, as in "look at the _".')
        return self.words(sides[0]), self.words(sides[1])

    def word(self, written: str) -> str:
        """One word, as this run spells it."""
        exact, parts = spell(written.strip(), self.settings["input.keep_case"]), self.words(written)
        snapshots = map(self.snapshots.__getitem__, reversed(self.stored))
        lexicons = (snapshot for snapshot in snapshots if isinstance(snapshot, base.Lexicon))
        if parts in ([], [exact]) or any(exact in lexicon for lexicon in lexicons):
            return exact
        if len(parts) > 1:
            raise InputError(f"This run hears {written!r} as {' + '.join(parts)}. Ask for one of those.")
        return parts[0]

    def history(self, word: str) -> "pd.DataFrame":
        """A word's frequency and category at each snapshot that knew it."""
        return data_frame(self.history_rows(word), WordAt._fields)

    def history_rows(self, word: str) -> Iterator[WordAt]:
        word = self.word(word)
        for number, (snapshot, point) in enumerate(zip(self.snapshots, self.points, strict=True)):
            lexicon = base.require(snapshot, base.Lexicon, "A word's history")
            if word in lexicon:
                count = float(lexicon.counts[lexicon.position(word)])
                yield WordAt(
                    number, point.age_months, point.utterances, point.tokens, count, lexicon.category(word)
                )

    def tag(
        self, inputs: Any, at: Age | None = None, *, snapshot: int | None = None, **selection: Any
    ) -> Iterator[tuple[Utterance, list[int]]]:
        """Each utterance of `inputs`, read as the run's own input was, with a category for each word."""
        chosen = selection_for_tagging(self.settings, selection)
        tagger = self.at(at, snapshot=snapshot)
        for passages, block in read_blocks(inputs, chosen):
            categories = base.checked_tag(tagger, block).categories
            yield from zip(utterances_of(passages), block.split(categories.tolist()), strict=True)

    def scorer(self, at: Age | None = None, *, snapshot: int | None = None) -> base.Scoring:
        """The learner, for its surprisals: at an age or a snapshot, or else at the last snapshot."""
        if self._record.format_version < FORMAT_VERSION:
            raise RunError(
                f"{self.path} was made by version 0.1, which didn't learn to predict words. Learn it again."
            )
        learner = self.learner_after(self.place(at, snapshot=snapshot).utterances)
        return base.require(learner, base.Scoring, "Scoring words")

    def score(
        self, inputs: Any, at: Age | None = None, *, snapshot: int | None = None, **selection: Any
    ) -> Iterator[tuple[Utterance, base.Surprisals]]:
        """Each utterance of `inputs`, read as for `tag`, with the surprisal of each word and of its end."""
        chosen = selection_for_tagging(self.settings, selection)
        learner = self.scorer(at, snapshot=snapshot)
        for passages, block in read_blocks(inputs, chosen):
            surprisals = base.checked_scores(learner, block)
            spans = pairwise((block.starts + np.arange(len(block.starts))).tolist())
            for utterance, (first, stop) in zip(utterances_of(passages), spans, strict=True):
                yield utterance, base.Surprisals._make(b if b is None else b[first:stop] for b in surprisals)

    def export_vectors(
        self,
        path: str | PathLike[str],
        at: Age | None = None,
        *,
        snapshot: int | None = None,
        overwrite: bool = False,
    ) -> None:
        """Writes the word vectors in word2vec's text format.

        Unless `overwrite` is given, it replaces a file only if that holds vectors of this run.
        """
        file = Path(path)
        vectors = base.require(self.at(at, snapshot=snapshot), base.Vectors, "Exporting vectors")
        ours: Any = chain([vectors], map(self.snapshots.__getitem__, self.stored))
        if (
            file.exists()
            and not overwrite
            and not (file.is_file() and any(holds_vectors_of(file, s) for s in ours))
        ):
            raise InputError(
                f"{file} exists already, and doesn't hold this run's vectors. Choose another name, or delete "
                "it (overwrite=True in Python)."
            )
        with writing(file) as written:
            written.writelines(word2vec_lines(vectors))

    def _check_ages(self) -> None:
        if not self._record.chronological:
            dated = any(point.age_months is not None for point in self.points)
            fault = "was not in order of age" if dated else "has no ages"
            raise InputError(f"The input of {self.path} {fault}. {_BY_NUMBER}")

    def _number_at(self, months: float) -> int:
        self._check_ages()
        ages = {number: p.age_months for number, p in enumerate(self.points) if p.age_months is not None}
        if not ages:
            raise InputError(f"The snapshots in {self.path} have no ages. {_BY_NUMBER}")
        # A format-1 run may hold childesr's ages as they were written.
        young_enough = [number for number, age in ages.items() if parse_age(age) <= months + AGE_TOLERANCE]
        if not young_enough:
            asked, first = format_age(months, days=True), format_age(min(ages.values()), days=True)
            raise InputError(f"{self.path} has no snapshot as early as {asked}. Its first is at {first}.")
        return young_enough[-1]
