"""One pass over the utterances: lets the selected ones through, and counts all the others."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from incremental_pos.corpus.inventory import Inventory, some
from incremental_pos.corpus.memo import Memo
from incremental_pos.corpus.passage import Passage
from incremental_pos.corpus.selection import Selection
from incremental_pos.corpus.tag_tables import SPECIAL_FORMS
from incremental_pos.corpus.tagsets import TagMap
from incremental_pos.corpus.transcript import (
    TARGET_CHILD,
    Counts,
    RawUtterance,
    Speaker,
    Transcript,
    standard_role,
)
from incremental_pos.corpus.utterance import LONGEST_UTTERANCE
from incremental_pos.errors import InputError

PAST_THE_BUDGET = "past the budget"
_NOT_GIVEN, _MISALIGNED = "no tags given", "tags don't align"


def exclusion(selection: Selection, speaker: Speaker) -> str:
    """Why this speaker is not input, or the empty string."""
    code, role = speaker
    if not (selection.speakers or selection.roles):
        return "target child's own speech" if role == TARGET_CHILD else ""
    by_code = not {"ALL", (code or "").upper()}.isdisjoint(map(str.upper, selection.speakers))
    return "" if by_code or role in set(map(standard_role, selection.roles)) else "speaker not selected"


class Selector:
    """With `keep_child`, passages hold the target child's utterances that are not input."""

    def __init__(self, selection: Selection, tag_map: TagMap, keep_child: bool = False) -> None:
        self.selection, self.tag_map, self.keep_child = selection, tag_map, keep_child
        self.dropped_tags = {tag.lower() for tag in selection.drop_tags}
        self.tokens_left = selection.max_tokens or sys.maxsize
        self.utterances_left = selection.max_utterances or sys.maxsize
        self.budget_spent = False
        self.selected = 0
        self.exclusions = Memo(partial(exclusion, selection))
        self.tags_seen: set[str] = set()
        self._child_words: tuple[Transcript, Iterator[list[str]]] | None = None
        tag_map.reset()

    def is_selected(self, speaker: Speaker) -> bool:
        return not self.exclusions[speaker]

    def select(self, transcript: Transcript, rows: list[RawUtterance], counts: Counts) -> Passage:
        # Every utterance of the input passes through this loop, so what it needs is kept in local names.
        passage = Passage(name := transcript.name, transcript.age_months, transcript.child)
        speakers, selected, their_tags = passage.speakers, passage.words, passage.tags
        exclusions, keep_child, dropping = self.exclusions, self.keep_child, bool(self.dropped_tags)
        tagged_only, mapping = self.selection.tagged_only, self.tag_map.changes_tags
        as_given = self.selection.units == "words" and not dropping
        if mapping:
            self.tag_map.adapt_to(transcript, rows)
        left_out: defaultdict[str, list[int]] = defaultdict(list)
        tokens_left, utterances_left = self.tokens_left, self.utterances_left
        tagged_tokens = not_given = misaligned = 0
        for speaker, words, given in rows:
            length, tags = len(words), given
            if reason := exclusions[speaker]:
                left_out[reason].append(length)
                if keep_child and speaker[1] == TARGET_CHILD:
                    own = words if as_given else self._as_input(transcript, words)
                    if 0 < len(own) <= LONGEST_UTTERANCE and not self.budget_spent:
                        passage.child_words.append(own)
                        passage.child_positions.append(self.selected + len(selected))
                continue
            if tags is None or len(tags) != length:
                tags = None
            elif dropping:
                words, tags = self._drop_by_tag(words, tags, counts)
                length = len(words)
            if not length:
                left_out["no words"].append(0)
            elif tagged_only and tags is None:
                left_out[_NOT_GIVEN if given is None else _MISALIGNED].append(length)
            elif length > tokens_left or not utterances_left:
                left_out[PAST_THE_BUDGET].append(length)
                self.budget_spent, utterances_left = True, 0
            elif length > LONGEST_UTTERANCE:
                raise InputError(
                    f"Can't read {name}: the utterance that begins {' '.join(words[:5])[:60]!r} has "
                    f"{length:,} words, and the limit is {LONGEST_UTTERANCE:,}. Give each utterance a line."
                )
            else:
                tokens_left -= length
                utterances_left -= 1
                if tags is not None:
                    tagged_tokens += length
                    tags = self.tag_map.apply(words, tags) if mapping else tags
                elif given is None:
                    not_given += 1
                else:
                    misaligned += 1
                speakers.append(speaker)
                selected.append(words)
                their_tags.append(tags)
        counts.utterances += len(selected)
        counts.tokens += self.tokens_left - tokens_left
        counts.tagged_tokens += tagged_tokens
        for reason, count in (_NOT_GIVEN, not_given), (_MISALIGNED, misaligned):
            if count:
                counts.untagged_utterances[reason] += count
        for reason, lengths in left_out.items():
            counts.left_out_utterances[reason] += len(lengths)
            counts.left_out_tokens[reason] += sum(lengths)
        self.tokens_left, self.utterances_left = tokens_left, utterances_left
        self.selected += len(selected)
        return passage

    def _as_input(self, transcript: Transcript, words: list[str]) -> list[str]:
        """The child's next utterance. A reader may skip the annotation of speech that is not selected."""
        if not self._child_words or self._child_words[0] is not transcript:
            self._child_words = transcript, self._annotated_child_words(transcript)
        return next(self._child_words[1], words)

    def _annotated_child_words(self, transcript: Transcript) -> Iterator[list[str]]:
        for rows in transcript.batches(lambda speaker: speaker[1] == TARGET_CHILD, Counts()):
            for speaker, words, tags in rows:
                if speaker[1] == TARGET_CHILD and not self.is_selected(speaker):
                    aligned = tags if tags and len(tags) == len(words) else [""] * len(words)
                    yield [
                        w for w, t in zip(words, aligned, strict=True) if t.lower() not in self.dropped_tags
                    ]

    def _drop_by_tag(self, words: list[str], tags: list[str], counts: Counts) -> tuple[list[str], list[str]]:
        self.tags_seen.update(tags)
        kept = [i for i, tag in enumerate(tags) if tag.lower() not in self.dropped_tags]
        counts.left_out_tokens["tag dropped"] += len(tags) - len(kept)
        return [words[i] for i in kept], [tags[i] for i in kept]

    def finish(self, inventory: Inventory, place: str) -> None:
        """A selection that matches nothing is more likely a slip than a wish."""
        self._check_tags(inventory)
        all_counts = inventory.counts.values()
        absent = set(map(str.upper, self.selection.speakers))
        absent -= {"ALL", *((code or "").upper() for code, _ in self.exclusions)}
        absent |= set(map(standard_role, self.selection.roles)) - {role for _, role in self.exclusions}
        missing = f"No speaker is {some(sorted(absent))}; the input has {_describe(self.exclusions)}."
        if any(counts.utterances for counts in all_counts):
            if absent and not self.budget_spent:
                inventory.warn(missing)
            return
        reasons = some(sorted({reason for counts in all_counts for reason in counts.left_out_utterances}))
        if reasons in ("", "no words"):
            raise InputError(f"Can't read {place}: it has no utterances.")
        if absent:
            raise InputError(f"No utterances of {place} are selected. {missing}")
        inventory.warn(f"No utterances of {place} are left ({reasons}). --speakers all takes every speaker.")

    def _check_tags(self, inventory: Inventory) -> None:
        unmapped = inventory.unmapped_tags = self.tag_map.unmapped.copy()
        tagged = sum(counts.tagged_tokens for counts in inventory.counts.values())
        if self.tag_map.source and 0 < unmapped.total() == tagged:
            tags = some(sorted(unmapped))
            raise self.tag_map.source.refusal(f"its first column has none of the input's tags ({tags})")
        inventory.warn_of_tags()
        if unchecked := sorted(self.tag_map.unchecked_languages):
            inventory.warn(
                f"Tags differ in meaning between languages, and have not been checked for {some(unchecked)}. "
                "Give --tagset a map file, or name the language with --language."
            )
        seen = {tag.lower() for tag in self.tags_seen}
        absent = [tag for tag in self.selection.drop_tags if tag.lower() not in seen]
        if absent and self.selection.drop_tags != SPECIAL_FORMS:
            inventory.warn(
                f"--drop-tags removed nothing for {some(absent, 20)}. It takes the file's own tags, which "
                f"are: {some(sorted(self.tags_seen), 12) or 'none'}."
            )


def _describe(speakers: Iterable[Speaker]) -> str:
    names = {f"{code} ({role})" if role and role != code else code for code, role in speakers if code}
    return some(sorted(names), 20) or "no speaker codes"
