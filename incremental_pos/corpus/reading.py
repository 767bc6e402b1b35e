"""From whatever a researcher brings to utterances in learning order."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from copy import copy, deepcopy
from itertools import chain, islice
from pathlib import Path
from typing import Any

from attrs import evolve

from incremental_pos.corpus import formats, iterables
from incremental_pos.corpus.chronology import arrange, name_children
from incremental_pos.corpus.folders import find_sources
from incremental_pos.corpus.formats import format_by_name
from incremental_pos.corpus.inventory import Inventory, some
from incremental_pos.corpus.passage import Passage
from incremental_pos.corpus.read_ahead import ReadAhead
from incremental_pos.corpus.selection import Selection
from incremental_pos.corpus.selector import PAST_THE_BUDGET, Selector
from incremental_pos.corpus.sources import Source
from incremental_pos.corpus.store import TemporaryStore
from incremental_pos.corpus.tagsets import TagMap
from incremental_pos.corpus.transcript import Counts, Transcript
from incremental_pos.corpus.utterance import ChildUtterance, Utterance
from incremental_pos.errors import InputError
from incremental_pos.settings.parsing import configure

Inputs = str | os.PathLike[str] | Iterable[Any]


def read(inputs: Inputs, selection: Selection | None = None, **fields: Any) -> "Corpus":
    """The utterances of files, folders, archives, standard input ("-") or a Python iterable.

    They come in the order in which the child heard them. By default they are everyone's but the target
    child's, in lower case, without punctuation, and with the file's own tags.

    Args:
        inputs: A path or several, or an iterable of strings, lists of words, dicts or `Utterance`s.
        selection: Which part of the input is read, and in what form.
        fields: Fields of `Selection`, such as `speakers="MOT"`. They override those of `selection`.

    Example:
        >>> [utterance.words for utterance in read(["Look, a dog!", "It's big."])]
        [['look', 'a', 'dog'], ["it's", 'big']]

    References:
        MacWhinney, B. (2000). The CHILDES Project: Tools for Analyzing Talk. 3rd edition.
    """
    selection = configure(selection or Selection(), fields)
    return scan(inputs, selection).read(selection.child)


def children(inputs: Inputs, selection: Selection | None = None) -> list[str]:
    """The names that `Selection.child` takes for these files.

    Args:
        inputs: Whatever `read` takes.
        selection: How the files are to be read, as with another encoding.

    Example:
        >>> from incremental_pos.corpus.synthetic import write_synthetic
        >>> children(write_synthetic("synthetic", utterances=100))
        ['Synthetic']
    """
    return scan(inputs, selection).children


def scan(inputs: Inputs, selection: Selection | None = None) -> "Scan":
    """Goes through the files once, for reading one child after another.

    Args:
        inputs: Whatever `read` takes.
        selection: What is read of each child, and in what form.

    Example:
        >>> from incremental_pos.corpus.synthetic import write_synthetic
        >>> scanned = scan(write_synthetic("synthetic", utterances=100))
        >>> [next(iter(scanned.read(child))).child for child in scanned.children]
        ['Synthetic']
    """
    return Scan(inputs, selection or Selection())


class Scan:
    """Files that have been gone through once. `children` names whom they hold, and `read` takes one."""

    def __init__(self, inputs: Inputs, selection: Selection, keep_text: bool = False) -> None:
        self.selection, self.tag_map, self.inventory = selection, TagMap(selection), Inventory()
        self.paths, self.items = _paths_or_items(inputs)
        if not formats.given_format(selection) and not selection.pretokenized:
            iterables.check_prose(self.items)
        self.store = TemporaryStore()
        self.sources: list[Source] = []
        self.transcripts = self._go_through_files(keep_text) if self.paths else []
        self.children = name_children(self.transcripts)
        if source := self.tag_map.source:
            self.inventory.files.append({"name": source.name, "format": "tag map", "sha256": source.sha256})

    def _go_through_files(self, keep_text: bool) -> list[Transcript]:
        selection, inventory, transcripts = self.selection, self.inventory, []
        left_out = inventory.left_out_files
        first_with: dict[tuple[str, str], str] = {}
        for path in self.paths:
            scanned = []
            for source in find_sources(path, left_out.__setitem__):
                source.kept_text = [] if keep_text else None
                scanned.append((source, *formats.scan(source, self.store, selection)))
            # Only their content shows that some .txt files are transcripts, and others the notes beside them.
            are_notes = 2 * sum(kind == "text" for _, kind, _ in scanned) <= len(scanned)
            for source, kind, found in scanned:
                inventory.left_out_lines += source.left_out_lines
                if not found:
                    left_out[source.name] = "no utterances"
                elif kind == "text" and are_notes:
                    left_out[source.name] = "plain text among transcripts"
                elif kind != "text" and (source.folder, source.sha256) in first_with:
                    left_out[source.name] = f"a copy of {first_with[source.folder, source.sha256]}"
                else:
                    first_with[source.folder, source.sha256] = source.name
                    inventory.files.append({"name": source.name, "format": kind, "sha256": source.sha256})
                    transcripts += found
                    self.sources.append(source)
                    inventory.warn_of_file(source.warnings)
        if not transcripts:
            empty = [name for name, why in left_out.items() if why == "no utterances"]
            raise InputError(f"Can't read {some(empty)}: it has no utterances.")
        if notable := [f"{name} ({why})" for name, why in left_out.items() if format_by_name(name)]:
            inventory.warn(f"Left out: {some(notable)}.")
        return transcripts

    def read(self, child: str | None = None) -> "Corpus":
        return Corpus(self, evolve(self.selection, child=child))


class Corpus:
    """Utterances in learning order. Files are read once, and can be gone through any number of times.

    Attributes:
        selection: The settings with which it was read.
        inventory: What was read, and what was left out and why. It is complete after a full pass.
    """

    def __init__(self, scanned: Scan, selection: Selection) -> None:
        self.selection, self.inventory = selection, deepcopy(scanned.inventory)
        self._paths, self._items, self._tag_map = scanned.paths, scanned.items, scanned.tag_map
        self._store, self._used_up = scanned.store, False
        # Copies, since arranging fills in ages.
        transcripts = list(map(copy, scanned.transcripts))
        self.transcripts = arrange(transcripts, selection, self.inventory) if transcripts else []

    def __iter__(self) -> Iterator[Utterance]:
        return self.utterances()

    def utterances(self, keep_child: Callable[[ChildUtterance], object] | None = None) -> Iterator[Utterance]:
        """One pass over the input, which may hand over the target child's own speech on the way.

        Args:
            keep_child: Called in order with each `ChildUtterance`: what the target child said that is not
                input. The calls may run ahead of the iteration, and all are made by its end.

        Example:
            >>> rows = [{"speaker": "MOT", "text": "A hen!"}, {"speaker": "CHI", "text": "Hen.", "age": 20}]
            >>> said = []
            >>> [utterance.words for utterance in read(rows).utterances(said.append)]
            [['a', 'hen']]
            >>> said
            [ChildUtterance(words=['hen'], age_months=20.0, position=1, child=None)]
        """
        for passage in self.passages(keep_child is not None):
            if keep_child:
                for words, position in zip(passage.child_words, passage.child_positions, strict=True):
                    keep_child(ChildUtterance(words, passage.age_months, position, passage.child))
            yield from passage.utterances()

    def passages(self, keep_child: bool = False) -> Iterator[Passage]:
        """The same pass in bulk, as a run takes it."""
        inventory, selector = self.inventory, Selector(self.selection, self._tag_map, keep_child)
        inventory.counts = {}
        if not self._paths:
            if self._used_up:
                raise InputError("A generator can be read only once. Make it a list to read it again.")
            self._used_up, inventory.left_out_transcripts = isinstance(self._items, Iterator), {}
            yield from iterables.select_items(self._items, selector, inventory)
        with closing(ReadAhead(self.transcripts, self._store, self.selection)) as ahead:
            for transcript in self.transcripts:
                if selector.budget_spent:
                    inventory.left_out_transcripts[transcript] = PAST_THE_BUDGET
                    continue
                counts = inventory.counts[transcript] = Counts()
                for rows in ahead.batches(transcript, selector.is_selected, counts):
                    yield selector.select(transcript, rows, counts)
        selector.finish(inventory, some(list(map(str, self._paths))) or iterables.PLACE)


def _paths_or_items(inputs: Inputs) -> tuple[list[Path], Iterable[Any]]:
    """Strings in a list may be paths or utterances. A mistyped path must not be learned as an utterance."""
    if isinstance(inputs, str | os.PathLike):
        inputs = [Path(inputs)] if inputs else []
    if not isinstance(inputs, Iterable) or isinstance(inputs, Mapping | bytes) or hasattr(inputs, "columns"):
        raise InputError(f"Can't read a {type(inputs).__name__}. Give paths, or an iterable of utterances.")
    rest = iter(inputs)
    head = list(islice(rest, 1))
    if isinstance(inputs, Iterator):
        inputs = chain(head, rest)
    are_paths = any(map(_is_path, head)) or (
        isinstance(inputs, list | tuple) and all(isinstance(i, str) and len(i.split()) == 1 for i in inputs)
    )
    if not are_paths:
        return [], inputs
    return [Path(str(item)).expanduser() for item in inputs], ()


def _is_path(item: Any) -> bool:
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    first_word = item.partition(" ")[0]
    return bool(format_by_name(item)) or os.sep in first_word or (" " in item and os.path.exists(item))  # noqa: PTH110
