"""The account of a reading: what was read, what was left out and why, and what to cite."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import Factory, define

from incremental_pos.corpus.transcript import Counts, Transcript

_MOST_PRINTED = 5
_CHILDES = "CHILDES: MacWhinney (2000)"
CHILDES_DB = "childes-db: Sanchez, Meylan, Braginsky, MacDonald, Yurovsky & Frank (2019)"
_UD = "Universal Dependencies: de Marneffe, Manning, Nivre & Zeman (2021), and the treebank's README"
_CORPORA = {
    "brown": "Brown (1973)",
    "manchester": "Theakston et al. (2001)",
    "post": "Demetras, Post & Snow (1986)",
}


def some(names: Sequence[str], most: int = 5) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return printable(", ".join(names[:most])) + more


def printable(text: str) -> str:
    """A terminal would obey control characters, and a file's name may hold bytes that are no UTF-8."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda found: ascii(found[0])[1:-1], text)


@define
class Inventory:
    """Complete after a full pass over the corpus."""

    files: list[dict[str, str]] = Factory(list)
    left_out_files: dict[str, str] = Factory(dict)
    left_out_transcripts: dict[Transcript, str] = Factory(dict)
    left_out_lines: Counter[str] = Factory(Counter)
    counts: dict[Transcript, Counts] = Factory(dict)
    unmapped_tags: Counter[str] = Factory(Counter)
    warnings: list[str] = Factory(list)

    def warn(self, message: str) -> None:
        """Logged once, which prints it on standard error unless the program has set up logging."""
        if message not in self.warnings:
            self.warnings.append(message)
            logging.getLogger("incremental_pos").warning("Warning: %s", message)

    def warn_of_file(self, messages: list[str]) -> None:
        """All are recorded, but a folder of like files must not fill the screen."""
        for message in messages:
            if len(self.warnings) < _MOST_PRINTED:
                self.warn(message)
            else:
                self.warnings.append(message)

    def warn_of_tags(self) -> None:
        """Warns of what shows only once everything has been read."""
        for child, transcripts in self._by_child().items():
            all_counts = [self.counts[transcript] for transcript in transcripts]
            contractions = sum(counts.contractions for counts in all_counts)
            unanalysed = sum(counts.unanalysed_contractions for counts in all_counts)
            if contractions >= 20 and unanalysed > contractions / 3:
                self.warn(
                    f"The tags of contractions look unreliable for {child}: %mor treats {unanalysed:,} of "
                    f"{contractions:,} as single words. Scores are not comparable with other corpora's."
                )
        if self.unmapped_tags:
            counted = [f"{tag} ({count:,})" for tag, count in self.unmapped_tags.most_common()]
            self.warn(f"Unmapped tags, with their tokens: {some(counted, 20)}.")

    def citations(self) -> list[str]:
        formats = {file["name"]: file["format"] for file in self.files}
        cited = []
        for transcript in self.counts:
            kind, corpus = formats.get(transcript.file), (transcript.corpus or "").lower()
            if _is_synthetic(transcript):
                continue
            if kind == "conllu":
                cited += [_UD, "UD English-CHILDES: Yang et al. (2025)"] if corpus else [_UD]
            if corpus or kind == "chat" or (kind == "table" and transcript.age_from):
                cited.append(_CHILDES)
            if is_from_childes_db(transcript.age_from):
                cited.append(CHILDES_DB)
            if corpus:
                source = _CORPORA.get(corpus, "the references on its TalkBank page")
                cited.append(f"The {corpus.title()} corpus: {source}")
        return list(dict.fromkeys(cited))

    def to_dict(self) -> dict[str, Any]:
        children = []
        for child, transcripts in self._by_child().items():
            ages = [t.age_months for t in transcripts if t.age_months is not None]
            children.append(
                {
                    "child": child,
                    "transcripts": len(transcripts),
                    "first_age_months": min(ages, default=None),
                    "last_age_months": max(ages, default=None),
                    **_total(self.counts[transcript] for transcript in transcripts),
                }
            )
        return {
            **_total(self.counts.values()),
            "synthetic": any(map(_is_synthetic, self.counts)),
            "children": children,
            "transcripts": [{**_describe(t), **_total([counts])} for t, counts in self.counts.items()],
            "files": self.files,
            "left_out_files": [{"name": name, "reason": why} for name, why in self.left_out_files.items()],
            "left_out_transcripts": [
                {**_describe(transcript), "reason": why}
                for transcript, why in self.left_out_transcripts.items()
            ],
            "left_out_lines": dict(self.left_out_lines),
            "unmapped_tags": dict(self.unmapped_tags.most_common()),
            "citations": self.citations(),
            "warnings": self.warnings,
        }

    def _by_child(self) -> dict[str | None, list[Transcript]]:
        children = defaultdict(list)
        for transcript in self.counts:
            children[transcript.child].append(transcript)
        return children


def is_from_childes_db(age_from: str | None) -> bool:
    """Its exports are known by their column of ages."""
    return (age_from or "").startswith("target_child_age ")


def _is_synthetic(transcript: Transcript) -> bool:
    return transcript.corpus == "Synthetic"


def _describe(transcript: Transcript) -> dict[str, Any]:
    return {key: getattr(transcript, key) for key in ("name", "child", "age_months", "age_from")}


def _total(all_counts: Iterable[Counts]) -> dict[str, Any]:
    listed = list(all_counts)
    tokens = sum(counts.tokens for counts in listed)
    reasons = ("untagged_utterances", "left_out_utterances", "left_out_tokens")
    return {
        "utterances": sum(counts.utterances for counts in listed),
        "tokens": tokens,
        "share_tagged": sum(counts.tagged_tokens for counts in listed) / max(tokens, 1),
        **{key: dict(sum((getattr(counts, key) for counts in listed), Counter())) for key in reasons},
    }
