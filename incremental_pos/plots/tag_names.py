"""Gold tags in plain words, and the broad class that each belongs to."""

from collections.abc import Iterable

from incremental_pos.corpus.tag_tables import ANY_LANGUAGE, LANGUAGES, PENN, UNIVERSAL

# The broad classes, in the order in which the tree of categories has them from the top.
CLASSES = {
    "Nouns": ("NOUN", "PROPN"),
    "Adjectives, adverbs": ("ADJ", "ADV"),
    "Determiners": ("DET", "NUM"),
    "Pronouns": ("PRON",),
    "Auxiliaries": ("AUX",),
    "Verbs": ("VERB",),
    "Prepositions, conjunctions": ("ADP", "CCONJ", "SCONJ"),
    "Others": ("INTJ", "PART", "PUNCT", "SYM", "X"),
}
_CLASS_NUMBERS = {tag: number for number, tags in enumerate(CLASSES.values()) for tag in tags}
_UNIVERSAL = {
    "ADJ": "adjective",
    "ADP": "adposition",
    "ADV": "adverb",
    "AUX": "auxiliary",
    "CCONJ": "coordinator",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "proper noun",
    "PUNCT": "punctuation",
    "SCONJ": "subordinator",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other form",
}
# Where a tag of CHILDES or of the Penn Treebank says more than its universal tag does.
_MOR = {
    "adv:loc": "adverb of place",
    "adv:place": "adverb of place",
    "adv:tem": "adverb of time",
    "adv:wh": "wh-adverb",
    "chi": "child's own form",
    "co": "communicator",
    "conj": "conjunction",
    "cop": "copula",
    "det:art": "article",
    "det:dem": "demonstrative",
    "det:poss": "possessive determiner",
    "det:wh": "wh-determiner",
    "ger": "gerund",
    "imp": "imperative",
    "inf": "infinitive",
    "mod": "modal",
    "n:gerund": "gerund",
    "n:let": "letter",
    "n:pt": "plural-only noun",
    "neg": "negation",
    "on": "onomatopoeia",
    "part": "participle",
    "prep": "preposition",
    "pro:dem": "demonstrative pronoun",
    "pro:indef": "indefinite pronoun",
    "pro:int": "wh-pronoun",
    "pro:obj": "object pronoun",
    "pro:per": "personal pronoun",
    "pro:poss": "possessive pronoun",
    "pro:poss:det": "possessive determiner",
    "pro:refl": "reflexive pronoun",
    "pro:rel": "relative pronoun",
    "pro:sub": "subject pronoun",
    "pro:wh": "wh-pronoun",
    "qn": "quantifier",
    "rel": "relativiser",
    "v:cop": "copula",
}
_PENN = {
    "IN": "preposition",
    "MD": "modal",
    "NN": "singular noun",
    "NNS": "plural noun",
    "VB": "bare verb",
    "VBD": "past-tense verb",
    "VBG": "verb in -ing",
    "VBN": "past participle",
    "VBP": "present-tense verb",
    "VBZ": "third-person verb",
}
_FIVE = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ", "adverb": "ADV", "function": "X"}


class TagNames:
    """Reads each tag in the light of its whole set: `part` is a participle in CHILDES and a particle in UD.

    A tag that means different things in different languages is left unexplained.

    Example:
        >>> names = TagNames(["n", "pro:sub", "post"])
        >>> [names.title(tag) for tag in ("n", "pro:sub", "post")]
        ['Noun (n)', 'Subject pronoun (pro:sub)', 'post']
    """

    def __init__(self, tags: Iterable[str]) -> None:
        self.tags = list(tags)
        self._is_universal = any(tag.upper() in ("NOUN", "VERB", "PRON") for tag in self.tags)
        self._is_penn = any(tag in ("NNS", "VBZ", "VBD") for tag in self.tags)
        self._classes = {tag: _CLASS_NUMBERS[self.universal(tag) or "X"] for tag in self.tags}

    @property
    def has_nouns(self) -> bool:
        """If not, these are tags of a set that we don't know."""
        return _CLASS_NUMBERS["NOUN"] in self._classes.values()

    def universal(self, tag: str) -> str | None:
        if tag in _FIVE:
            return _FIVE[tag]
        if self._is_penn and tag in PENN:
            return PENN[tag]
        if self._is_universal and tag.upper() in UNIVERSAL:
            return tag.upper()
        tag = tag.lower()
        while tag:
            tables = [language.universal for language in (ANY_LANGUAGE, *LANGUAGES.values())]
            if meanings := {table[tag] for table in tables if tag in table}:
                classes = {_CLASS_NUMBERS.get(meaning) for meaning in meanings}
                return min(meanings) if len(classes) == 1 and meanings <= UNIVERSAL else None
            tag = tag.rpartition(":")[0]
        return None

    def word_class(self, tag: str) -> int:
        """Its place in `CLASSES`."""
        return self._classes[tag]

    def name(self, tag: str) -> str:
        """Empty if it is not known."""
        if tag in _FIVE:
            return "function word" if tag == "function" else tag
        finer = _PENN.get(tag) if self._is_penn else None if self._is_universal else _MOR.get(tag.lower())
        return finer or _UNIVERSAL.get(self.universal(tag) or "", "")

    def title(self, tag: str) -> str:
        name = self.name(tag)
        return f"{name.capitalize()} ({tag})" if name not in ("", tag.lower()) else name.capitalize() or tag
