"""Utterances that a Python program supplies: strings, lists of words, dicts or Utterances."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

from incremental_pos.ages import parse_age
from incremental_pos.corpus.formats import TEXT, format_by_content
from incremental_pos.corpus.inventory import Inventory
from incremental_pos.corpus.passage import Passage
from incremental_pos.corpus.readers.table_columns import parts_by_name
from incremental_pos.corpus.readers.text import utterances_in
from incremental_pos.corpus.readers.tokens import as_heard, without_punctuation
from incremental_pos.corpus.selection import Selection
from incremental_pos.corpus.selector import Selector
from incremental_pos.corpus.sources import sample
from incremental_pos.corpus.speakers import CHILD, find_target, speaker_of
from incremental_pos.corpus.transcript import NOBODY, TARGET_CHILD, Counts, RawUtterance, Transcript
from incremental_pos.corpus.utterance import Utterance, spell
from incremental_pos.errors import InputError, SettingError

PLACE = "the Python iterable"
Origin = tuple[str, str | None, float | None]  # transcript, child, age
_NOWHERE: Origin = (PLACE, None, None)


def check_prose(items: Iterable[Any]) -> None:
    """The lines of a file may have been handed over in place of its path. Only a list can be looked into."""
    if isinstance(items, list | tuple):
        lines = sample("\n".join(item for item in items[:1000] if isinstance(item, str)))
        if (found := format_by_content(lines)) is not TEXT:
            looks = f"are in the format {found.name}" if found else "don't look like prose"
            raise InputError(f"These strings {looks}. Give their file's path, or file_format='text'.")


def select_items(items: Iterable[Any], selector: Selector, inventory: Inventory) -> Iterator[Passage]:
    """In the order given and one at a time, so the iterable may be live or endless."""
    selection = selector.selection
    if selection.units == "morphemes":
        raise SettingError("units='morphemes' needs the %mor tier of a CHAT transcript.")
    youngest, oldest = selection.age_range()
    wanted_child = selection.child and spell(selection.child, False)
    transcripts: dict[Origin, Transcript] = {}
    for item in items:
        dropped: Counter[str] = Counter()
        origin, rows = _from_mapping(item, selection, dropped) if _has_keys(item) else _from(item, selection)
        if origin not in transcripts:
            name, child, age = origin
            transcripts[origin] = transcript = Transcript(name, PLACE, lambda *_: (), age, child=child)
            if wanted_child and wanted_child != spell(child or "", False):
                inventory.left_out_transcripts[transcript] = "another child"
            elif selection.ages and (age is None or not youngest <= age <= oldest):
                inventory.left_out_transcripts[transcript] = "outside the ages"
            else:
                inventory.counts[transcript] = Counts()
        if counts := inventory.counts.get(transcripts[origin]):
            if dropped and selector.is_selected(rows[0][0]):
                counts.left_out_tokens.update(dropped)
            yield selector.select(transcripts[origin], rows, counts)
        if selector.budget_spent or not selector.utterances_left:
            return


def _has_keys(item: Any) -> bool:
    """A dict, or a row of a data frame."""
    return hasattr(item, "keys")


def _from(item: Any, selection: Selection) -> tuple[Origin, list[RawUtterance]]:
    """Lists are copied, since a generator may fill the same one again."""
    if isinstance(item, str):
        return _NOWHERE, [(NOBODY, words, None) for words in utterances_in(item, selection)]
    if not isinstance(item, Utterance):
        return _NOWHERE, [(NOBODY, _spelled(item, selection.keep_case), None)]
    origin = item.transcript or PLACE, item.child, _age(item.age_months)
    # An Utterance is input whoever speaks, unless the selection names its speakers.
    role = speaker_of(item.speaker, item.role)[1] if selection.speakers or selection.roles else None
    speaker = item.speaker, TARGET_CHILD if role == CHILD and not item.role else role
    return origin, [(speaker, _spelled(item.words, selection.keep_case), _tags(item.tags))]


def _from_mapping(
    item: Mapping[Any, Any], selection: Selection, dropped: Counter[str]
) -> tuple[Origin, list[RawUtterance]]:
    """Its keys are taken as a table's columns are."""
    keys = list(item.keys())
    parts = parts_by_name(tuple(map(str, keys)), selection.columns)
    if "words" not in parts:
        raise InputError(f"A dict needs a key such as words or text, and this has {keys!r:.80}.")
    # A data frame's missing value is NaN, which differs from itself.
    values = {part: item[keys[index]] for part, index in parts.items()}
    values = {part: value for part, value in values.items() if not isinstance(value, float) or value == value}
    names = {part: str(value) for part, value in values.items() if isinstance(value, str | int)}
    speaker = speaker_of(names.get("speaker"), names.get("role"))
    if find_target([speaker], names.get("child")) and speaker[0] != "C":
        speaker = speaker[0], TARGET_CHILD
    origin = names.get("transcript") or PLACE, names.get("child"), _age(values.get("age"))
    if origin[2] and (origin[2] > 240 or any(unit in str(keys[parts["age"]]) for unit in ("day", "year"))):
        raise InputError(f"A dict's {keys[parts['age']]} must be in months, or written as years;months.")
    text, tags = values.get("words"), _tags(values.get("tags"))
    if not isinstance(text, str):
        return origin, [(speaker, _spelled(() if text is None else text, selection.keep_case), tags)]
    if tags is None:
        return origin, [(speaker, words, None) for words in utterances_in(text, selection) or [[]]]
    words = spell(text.replace("’", "'"), selection.keep_case).split()
    if not selection.pretokenized:
        words, tags = without_punctuation(words, tags, selection.keep_punctuation, dropped)
    return origin, [(speaker, *as_heard(words, tags, selection, dropped))]


def _age(age: Any) -> float | None:
    return None if age is None or age == "" or age != age else parse_age(age)


def _tags(tags: Any) -> list[str] | None:
    if tags is None:
        return None
    listed = tags.split() if isinstance(tags, str) else list(tags)
    return listed if all(isinstance(tag, str) for tag in listed) else []


def _spelled(words: Any, keep_case: bool) -> list[str]:
    try:
        if not isinstance(words, str | Set | Mapping):
            return [spell(word, keep_case) for word in words]
    except TypeError:
        pass
    raise InputError(f"An utterance is a string, a list of words, a dict or an Utterance, not {words!r:.60}.")
