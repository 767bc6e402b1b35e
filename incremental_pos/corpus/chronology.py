"""Tells the children apart, and puts one child's transcripts in the order of their age."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import date
from pathlib import PurePath
from statistics import median_low
from typing import Any

from incremental_pos.corpus.inventory import Inventory, some
from incremental_pos.corpus.readers.chat_headers import months_between
from incremental_pos.corpus.selection import Selection
from incremental_pos.corpus.transcript import Transcript
from incremental_pos.corpus.utterance import spell
from incremental_pos.errors import InputError, SettingError


def name_children(transcripts: list[Transcript]) -> list[str]:
    """Gives each transcript a name for its child that no other child has, and returns the names."""
    # One name may be stored with composed accents in one place, and decomposed in another.
    for t in transcripts:
        t.child, t.corpus, t.folder = (name and spell(name, True) for name in (t.child, t.corpus, t.folder))
    _name_after_folders(transcripts)
    for transcript in transcripts:
        transcript.child = transcript.child or transcript.corpus
    _name_after_files(transcripts)
    known = [t for t in transcripts if t.child]
    for namesakes in _grouped(known, lambda t: str(t.child).casefold()).values():
        for transcript in namesakes:
            transcript.child = namesakes[0].child
    _tell_apart(known, lambda t: t.corpus and t.corpus.title())
    _tell_apart(known, lambda t: t.child_id)
    return sorted({t.child for t in known if t.child})


def _name_after_folders(transcripts: list[Transcript]) -> None:
    """Today's CHILDES files name no child, but each child has a folder."""
    folders = _grouped((t for t in transcripts if t.folder is not None), lambda t: t.folder)
    names = Counter(PurePath(folder).name for folder in folders)
    for folder, neighbours in folders.items():
        named = {t.child.casefold(): t.child for t in neighbours if t.child}
        depth = 2 if names[PurePath(folder).name] > 1 else 1
        name = "/".join(PurePath(folder).parts[-depth:]).removesuffix(".zip") or "unnamed"
        nameless = [t for t in neighbours if not t.child]
        for transcript in nameless:
            transcript.child = next(iter(named.values())) if len(named) == 1 else name
        if nameless:
            _tell_apart(neighbours, lambda t: t.sex)
            _tell_apart(neighbours, lambda t: t.born and f"born {t.born}")


def _name_after_files(transcripts: list[Transcript]) -> None:
    """Tables with ages and no names may each be another child's."""
    files = _grouped((t for t in transcripts if not t.child and t.age_from), lambda t: t.file)
    stems = [PurePath(file).name.partition(".")[0] for file in files]
    uses = Counter(stems)
    for stem, file in zip(stems, files, strict=True) if len(files) > 1 else ():
        for transcript in files[file]:
            transcript.child = spell(stem if uses[stem] == 1 else file, True)


def _tell_apart(transcripts: list[Transcript], mark: Callable[[Transcript], Any]) -> None:
    for namesakes in _grouped(transcripts, lambda t: t.child).values():
        if len(set(filter(None, map(mark, namesakes)))) > 1:
            for transcript in filter(mark, namesakes):
                transcript.child = f"{transcript.child} ({mark(transcript)})"


def arrange(transcripts: list[Transcript], selection: Selection, inventory: Inventory) -> list[Transcript]:
    """The selected transcripts in learning order. The others are entered in the inventory."""

    def keep(test: Callable[[Transcript], bool], reason: str) -> list[Transcript]:
        inventory.left_out_transcripts.update({t: reason for t in transcripts if not test(t)})
        return list(filter(test, transcripts))

    names = sorted({t.child for t in transcripts if t.child})
    if selection.child is not None:
        child = _find_child(selection.child, names)
        transcripts = keep(lambda t: t.child == child, "another child")
    elif len({t.child for t in transcripts if t.child and not t.pooled}) > 1 and not selection.pool:
        raise InputError(
            f"The input holds {len(names)} children: {some(names, 30)}. "
            "Pick one with --child NAME, or merge them in order of age with --pool."
        )
    if by_corpus := sorted(
        {t.corpus for t in transcripts if t.corpus and t.child == t.corpus and not t.folder}
    ):
        inventory.warn(f"The input names no child in {some(by_corpus)}, so each corpus counts as one child.")
    for own in _grouped(transcripts, lambda t: t.child).values():
        _date_from_others(own, inventory)
        _language_from_others(own)
        _warn_of_copies(own, inventory)
    if unreadable := [f"{t.name} ({t.age_from})" for t in transcripts if t.age_from and t.age_months is None]:
        inventory.warn(f"Not an age in the form years;months.days: {some(unreadable)}.")
    undated = [t.name for t in transcripts if t.age_months is None]
    ages = [t.age_months for t in transcripts if t.age_months is not None]
    if undated and (selection.ages or selection.undated == "skip"):
        transcripts = keep(lambda t: t.age_months is not None, "no age")
        inventory.warn(f"Left out for having no age: {some(undated)}.")
    elif undated and ages:
        inventory.warn(
            f"No age, so read after all the rest: {some(undated)}. --undated skip leaves them out."
        )
    youngest, oldest = selection.age_range()
    transcripts = keep(
        lambda t: t.age_months is None or youngest <= t.age_months <= oldest, "outside the ages"
    )
    if not transcripts:
        span = f"runs from {min(ages):.1f} to {max(ages):.1f} months" if ages else "has no ages"
        raise InputError(f"No utterances are of the ages selected: the input {span}.")
    ordered = []
    by_age = _grouped(transcripts, lambda t: t.age_months)
    for age in sorted(by_age, key=lambda age: (age is None, age)):
        tied = by_age[age]
        ordered += sorted(tied, key=lambda t: t.recorded) if all(t.recorded for t in tied) else tied
    return ordered


def _find_child(wanted: str, names: list[str]) -> str:
    for name in names:
        if name.casefold() == spell(wanted, True).strip().casefold():
            return name
    raise SettingError(f"child can't be {wanted!r}: the input holds {some(names, 30) or 'no named child'}.")


def _date_from_others(transcripts: list[Transcript], inventory: Inventory) -> None:
    """A transcript with only a date gets its age from the birthday on which most of the others agree."""
    births = [
        t.recorded.toordinal() - round(t.age_months * 365.25 / 12) if t.recorded and t.age_months else None
        for t in transcripts
    ]
    stated = [t.born.toordinal() for t in transcripts if t.born]
    days = stated or [day for day in births if day and day > 0]
    if len(days) < (1 if stated else 2):
        return
    middle = median_low(days)
    if 2 * sum(abs(day - middle) <= 3 for day in days) <= len(days):
        return
    born, dated = date.fromordinal(middle), []
    for transcript in transcripts:
        if transcript.age_months is None and transcript.recorded and transcript.recorded >= born:
            transcript.age_months = months_between(born, transcript.recorded)
            transcript.age_from = "@Date and the child's other transcripts"
            dated.append(transcript.name)
    if dated:
        inventory.warn(f"Aged by @Date, as the other transcripts put the birth at {born}: {some(dated)}.")


def _language_from_others(transcripts: list[Transcript]) -> None:
    """A transcript that names no language has the one on which the child's others agree."""
    if len(languages := {t.language for t in transcripts if t.language}) == 1 and transcripts[0].child:
        for transcript in transcripts:
            (transcript.language,) = languages


def _warn_of_copies(transcripts: list[Transcript], inventory: Inventory) -> None:
    for tied in _grouped((t for t in transcripts if t.age_months), lambda t: t.age_months).values():
        if len(folders := sorted({t.folder for t in tied if t.folder})) > 1:
            inventory.warn(
                f"{tied[0].child} is the same age in {some(folders)}. Are they copies? All are read."
            )
            return


def _grouped(
    transcripts: Iterable[Transcript], key: Callable[[Transcript], Hashable]
) -> dict[Any, list[Any]]:
    groups = defaultdict(list)
    for transcript in transcripts:
        groups[key(transcript)].append(transcript)
    return groups
