"""Tells words from the punctuation and marks that come with them in treebanks, tables and tagged text."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from incremental_pos.corpus.contractions import split_unannotated
from incremental_pos.corpus.selection import Selection
from incremental_pos.corpus.transcript import UNINTELLIGIBLE

_MARKS = ("Po", "Pd", "Ps", "Pe", "Pi", "Pf", "Sk")
_PENN_BRACKETS = {"-LRB-", "-RRB-", "-LCB-", "-RCB-", "-LSB-", "-RSB-"}
_PUNCTUATION_TAG = re.compile(r"(?i)pu|\W|cm$|sent$|hyph$|nfp$|voc$|tag$|beg$|end$")
# Tags that Penn-style corpora give to marks that are read aloud, such as the apostrophe of dogs'.
_SPOKEN_TAGS = {"POS", "SYM", "CC", "IN", "TO", "NN", "NNS", "UH"}
_EDGES = '*.,;:!?…"“”„«»‹›()[]{}¿¡‡。，、！？；：「」،؛؟۔।–—'
_INNER_BREAK = re.compile(r"[;!?…—。，、！？]+|\.{2,}|,(?!\d)")
# Text with none of these needs no more than a split at white space.
NOT_JUST_WORDS = re.compile(r"[^\w\s'+-]|(?<!\S)['+_-]")


@lru_cache(1 << 12)
def is_punctuation(form: str, tag: str = "") -> bool:
    """For tag sets other than UD's, where each names punctuation in its own way."""
    if tag in _PENN_BRACKETS or tag == "PUNCT":
        return True
    if tag in _SPOKEN_TAGS or not all(unicodedata.category(character) in _MARKS for character in form):
        return False
    return bool(_PUNCTUATION_TAG.match(tag)) or not tag.isalpha() or not set(form) & set("%&@#§")


def without_punctuation(
    tokens: list[str], tags: list[str] | None, keep: bool, dropped: Counter[str]
) -> tuple[list[str], list[str] | None]:
    """The words of a typed cell. Its tags may count the punctuation, or the words alone."""
    if tags and len(tags) == len(tokens):
        marks = list(map(is_punctuation, tokens, tags))
        if all(_PUNCTUATION_TAG.match(tag) for tag, mark in zip(tags, marks, strict=True) if mark):
            kept = [i for i, mark in enumerate(marks) if keep or not mark]
            dropped["punctuation"] += len(tokens) - len(kept)
            words = [word for i in kept for word in _words_in(tokens[i]) or [tokens[i]]]
            return words, [tags[i] for i in kept]
    words = []
    for token in tokens:
        found = _words_in(token)
        words += found or [token] * keep
        dropped["punctuation"] += not found and not keep
    return words, tags


@lru_cache(1 << 16)
def _words_in(token: str) -> list[str]:
    """An apostrophe belongs to its word, unless a pair of them quotes it."""
    parts = (part.strip(_EDGES).removeprefix("‘") for part in _INNER_BREAK.split(token))
    words = (part.strip("'" + _EDGES) if part[:1] == "'" == part[-1:] else part for part in parts)
    return [word for word in words if any(map(str.isalnum, word))]


def as_heard(
    words: list[str], tags: list[str] | None, selection: Selection, dropped: Counter[str]
) -> tuple[list[str], list[str] | None]:
    """Leaves out xxx and its like, and splits contractions if that was asked for."""
    if not UNINTELLIGIBLE.isdisjoint(words):
        aligned = tags if tags and len(tags) == len(words) else [""] * len(words)
        # In a treebank these are words like any other. MOR gives them no tag, or unk.
        kept = [i for i, word in enumerate(words) if word not in UNINTELLIGIBLE or aligned[i].isupper()]
        dropped["unintelligible or untranscribed"] += len(words) - len(kept)
        if tags and aligned is tags:
            pairs = zip(words, tags, strict=True)
            tags = [tag for word, tag in pairs if word not in UNINTELLIGIBLE or tag not in ("", "unk", "x")]
        words = [words[i] for i in kept]
    if tags and "" in tags:
        tags = [] if any(tags) else None
    if selection.units == "split" and len(parts := split_unannotated(words)) > len(words):
        return parts, tags and []
    return words, tags
