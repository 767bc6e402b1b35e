"""Which part of the input is read, and in what form."""

import math
import re
from typing import Literal

from attrs import frozen

from incremental_pos.ages import parse_age
from incremental_pos.errors import SettingError
from incremental_pos.settings.parsing import setting


@frozen(kw_only=True)
class Selection:
    """Which part of the input is read, and in what form. Each field is also an option of the commands.

    Example:
        >>> Selection(speakers=("MOT",), ages="2;0-2;6").age_range()
        (24.0, 30.0)
    """

    child: str | None = setting(None, "The child to read, where the input holds several.")
    pool: bool = setting(False, "Merge several children into one input, in order of age.")
    speakers: tuple[str, ...] = setting(
        (), "Speaker codes, such as MOT,FAT, or all. By default, everyone but the target child."
    )
    roles: tuple[str, ...] = setting((), "Speaker roles, such as Mother,Father.")
    ages: str | None = setting(None, 'The child\'s ages, such as "2;0-2;6" or 24-30. Either end may be open.')
    undated: Literal["last", "skip"] = setting(
        "last", "Whether transcripts with no age are read after the dated ones, or left out."
    )
    max_tokens: int | None = setting(None, "Stop before the utterance that would pass this many tokens.", 1)
    max_utterances: int | None = setting(None, "Stop after this many utterances.", 1)
    units: Literal["words", "split", "morphemes"] = setting(
        "words", "Whole words, words with their contractions split, or the morphemes of %mor."
    )
    keep_case: bool = setting(False, "Keep capital letters.")
    keep_punctuation: bool = setting(False, "Keep the punctuation tokens of CoNLL-U, tagged text and tables.")
    pretokenized: bool = setting(
        False, "Plain text: each white-space-separated token is a word, punctuation included."
    )
    tagset: str = setting("own", "Gold tags: own, xpos, coarse, five, universal, or a two-column map file.")
    drop_tags: tuple[str, ...] = setting((), "Remove the words that the file gives these tags.")
    tagged_only: bool = setting(False, "Leave out utterances that have no tags.")
    age_unit: Literal["auto", "days", "months", "years"] = setting("auto", "The unit of a table's ages.")
    encoding: str = setting("utf-8", "The encoding of files that don't declare theirs, such as cp1252.")
    file_format: str = setting("auto", "The files' format, such as text, instead of the one that they show.")
    columns: tuple[str, ...] = setting((), "A table's columns, such as words=phonemes,age=months.")
    language: str | None = setting(None, "The language of the tags, such as spa, instead of the file's.")

    def __attrs_post_init__(self) -> None:
        self.age_range()
        try:
            "".encode(self.encoding)
        except LookupError:
            raise SettingError(f"encoding can't be {self.encoding!r}: there is no such encoding.") from None

    def age_range(self) -> tuple[float, float]:
        """In months, both ends included."""
        ends = re.split(r"[-–]|\.\.", "-" if self.ages is None else self.ages)
        if len(ends) == 2:
            first, last = ends[0].strip(), ends[1].strip()
            youngest, oldest = parse_age(first or 0), parse_age(last) if last else math.inf
            if youngest <= oldest:
                return youngest, oldest
        raise SettingError(f'ages can\'t be {self.ages!r}: write a range, youngest first, such as "2;0-2;6".')
