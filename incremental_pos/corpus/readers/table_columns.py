"""Finds a table's header, and what each of its columns holds."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from incremental_pos.corpus.speakers import is_known
from incremental_pos.errors import SettingError

MISSING = frozenset({"", "NA", "N/A", "#N/A", "NaN", "NULL"})
_UNITS = "days?|weeks?|months?|mos?|years?|yrs?|[dmy]"
# For each part of a table, the names of its column from the likeliest on. childes-db's come first.
_NAMES = {
    "words": "gloss words text utterance utt sentence transcription orthography ortho speech content "
    "utterance_text utterances sentences tokens word token form line transcript",
    "tags": "part_of_speech pos tags tag upos pos_tags? postags? gold_tags? xpos word_class",
    "stems": "stem",
    "speaker": "speaker_code speaker spk who speaker_label talker speaker_name",
    "role": "speaker_role role",
    "age": rf"target_child_age ((target_)?(child|childs|chi|kid|infant)_?)?age(_?(in_)?({_UNITS}))? "
    r"target_child_age\w* months|days",
    "child": "target_child_name child_name target_child child",
    "child_id": "target_child_id child_id subject(_id)? participant(_id)?",
    "corpus": "corpus_name corpus",
    "transcript": "transcript_id transcript file(_?name|_?id)? session(_id)? recording(_id)? doc(ument)?_id",
    "order": "utterance_order (utterance|utt|sentence|line)_(number|num|no|index) order",
    "utterance": "utterance_id (utt|sentence|sent)_?id utterance sentence utt",
    "token_order": "token_order (token|word)_(order|number|num|no|index|position|id)",
    "language": "language lang",
    "speaker_name": "speaker_name",
    "speaker_id": "speaker_id",
    "id": "id",
}
PARTS = tuple(_NAMES)
_WORDS_COLUMN = re.compile("|".join(_NAMES["words"].split()))
_NUMBER = re.compile(r"[\d.,e+\s]*")


def value(cell: str) -> str | None:
    return None if cell.strip() in MISSING else cell.strip()


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.lower().replace("'", "")).strip("_")


def _headers(text: str, wanted: Callable[[str], object]) -> Iterator[tuple[int, str, list[str]]]:
    for index, line in enumerate(text.split("\n", 30)[:30]):
        for separator in ([each for each in ",;\t|" if each in line] or ",") if wanted(line.lower()) else "":
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            yield index, separator, [re.sub(r"[\s.-]+", "_", cell.strip().lower()) for cell in cells]


def find_header(text: str, column: str) -> tuple[int, str, list[str]] | None:
    """The line that names this column, below any titles: its index, its separator and its names."""
    return next(
        (header for header in _headers(text, lambda line: column in line) if column in header[2]), None
    )


def best_header(text: str, given: tuple[str, ...] = ()) -> tuple[int, str, list[str]] | None:
    """Of the lines that name a column of words, the first that names the most parts."""
    headers = _headers(text, bool if given else _WORDS_COLUMN.search)
    scored = [(parts_by_name(tuple(header[2]), given), header) for header in headers]
    fitting = [(len(parts), header) for parts, header in scored if "words" in parts]
    return max(fitting, key=lambda each: (each[0], len(each[1][2]) > 1), default=(0, None))[1]


@lru_cache(64)
def given_columns(given: tuple[str, ...]) -> dict[str, str]:
    """`--columns`, as a column's name for each part. An empty name says that the table has no such part."""
    named = {}
    for entry in given:
        key, equals, name = entry.partition("=")
        part = next((part for part in PARTS if column_name(key) in (part, _NAMES[part].split()[0])), None)
        if not equals or not part:
            raise SettingError(f"columns can't be {entry!r}: write PART=NAME. The parts: {', '.join(PARTS)}.")
        named[part] = column_name(name)
    return named


@lru_cache(256)
def parts_by_name(cells: tuple[str, ...], given: tuple[str, ...] = ()) -> dict[str, int]:
    """The index of each part's column, going by the header alone."""
    return {part: found[0] for part, found in _candidates(cells, given, set()).items()}


def _candidates(cells: Sequence[str], given: tuple[str, ...], numeric: set[int]) -> dict[str, list[int]]:
    names, chosen = list(map(column_name, cells)), given_columns(given)
    taken = {i for i, name in enumerate(names) if name and name in chosen.values()}
    parts = {}
    for part, patterns in _NAMES.items():
        if part in chosen:
            found = [i for i, name in enumerate(names) if name and name == chosen[part]]
        else:
            found = [
                i for each in patterns.split() for i, name in enumerate(names) if re.fullmatch(each, name)
            ]
            found = [i for i in dict.fromkeys(found) if i not in taken]
            # A column named utterance or sentence holds either its words or its number.
            if part == "words":
                found = [i for i in found if i not in numeric or names[i] == "gloss"]
            elif part == "utterance":
                found = [i for i in found if i in numeric or names[i].endswith("id")]
        if found:
            parts[part] = found
            taken.add(found[0])
    return parts


def find_parts(cells: Sequence[str], rows: list[list[str]], given: tuple[str, ...]) -> dict[str, int]:
    """The index of each part's column. A ValueError says what is in doubt."""
    names, chosen = list(map(column_name, cells)), given_columns(given)
    if absent := [name for name in chosen.values() if name and name not in names]:
        raise ValueError(f"it has no column named {absent[0]}")
    columns = [[row[i].strip() for row in rows if i < len(row)] for i in range(len(names))]
    filled = [[cell for cell in column if cell not in MISSING] for column in columns]
    numeric = {i for i, column in enumerate(filled) if column and all(map(_NUMBER.fullmatch, column))}
    candidates = _candidates(cells, given, numeric)
    parts = {part: found[0] for part, found in candidates.items()}
    if twice := [names[i] for i in parts.values() if names.count(names[i]) > 1]:
        raise ValueError(f"two columns are named {twice[0]}")
    if "words" not in parts:
        raise ValueError("no column holds words. Name it with --columns words=NAME")
    possible = [names[i] for i in candidates["words"] if i == parts["words"] or i not in parts.values()]
    if len(possible) > 1 and possible[0] != "gloss":
        raise ValueError(f"its words may be in {' or '.join(possible)}. Choose with --columns words=NAME")
    # Under any name, a column of MOT and CHI says who speaks.
    if "speaker" not in chosen and not parts.keys() & {"speaker", "role"}:
        for i, column in enumerate(filled):
            vague = i not in parts.values() or names[i].startswith(("participant", "speaker"))
            if vague and column and sum(map(is_known, column)) >= len(column) / 2:
                return {part: index for part, index in parts.items() if index != i} | {"speaker": i}
    return parts
