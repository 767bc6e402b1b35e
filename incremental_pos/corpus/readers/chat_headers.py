"""Who speaks in a CHAT transcript, which of them is the target child, and how old the child is."""

import re
import unicodedata
from contextlib import suppress
from datetime import date

from attrs import define

from incremental_pos.ages import DAYS_PER_MONTH
from incremental_pos.corpus.transcript import TARGET_CHILD, standard_role

_HEADER = re.compile(r"\n@([^:\n]+):(.*)")
# Matches the start of a range too.
_AGE = re.compile(
    r"[~(?\s]*(\d\d?(?=\s*[;:]|\.\d+\.)|\d(?=\s*(?:$|-)))(?:\s*[;:.]\s*(\d\d?)?(?:\s*[.,;:]\s*(\d\d?))?)?"
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]


@define
class Participant:
    code: str
    name: str | None = None
    role: str | None = None
    age: str = ""
    sex: str | None = None
    corpus: str | None = None


class Headers:
    def __init__(self, text: str) -> None:
        self.values: dict[str, str] = {}
        self.participants: dict[str, Participant] = {}
        self._id_language: str | None = None
        for key, value in _HEADER.findall(text):
            key = " ".join(
                unicodedata.normalize("NFD", key).encode("ascii", "ignore").decode().lower().split()
            )
            if key == "participants":
                self._add_participants(value)
            elif key == "id":
                self._add_id(value)
            elif value.strip():
                self.values.setdefault(key, value.strip())
        self.child = self._target_child()
        self.child.role = TARGET_CHILD
        self.born = parse_date(self._about_child("birth"))
        self.languages = self.values.get("languages") or self.values.get("language") or self._id_language
        self.recorded = parse_date(next((v for key, v in self.values.items() if key.startswith("date")), ""))

    def age(self) -> tuple[float | None, str | None]:
        """The target child's age in months, and the header that gave it or that couldn't be read."""
        unreadable = None
        for written, header in (self.child.age, "@ID"), (self._about_child("age"), "@Age"):
            if found := _AGE.match(written):
                years, months, days = (int(part or 0) for part in found.groups())
                # An age of zero is a blank form's.
                if years or months or days:
                    return 12 * years + months + days / DAYS_PER_MONTH, header
            if any(map(str.isdecimal, written)):
                unreadable = f"{header} {written[:30]!r}"
        if self.born and self.recorded and self.born <= self.recorded:
            return months_between(self.born, self.recorded), "@Birth and @Date"
        return None, unreadable

    def _participant(self, code: str) -> Participant:
        return self.participants.setdefault(code.upper(), Participant(code.upper()))

    def _add_participants(self, value: str) -> None:
        value = re.sub(r"(?i)target[ -]child", TARGET_CHILD, value)
        # Where the commas were forgotten, a code after a role starts the next entry.
        for entry in re.split(r"[,;]|(?<=[a-z])\s+(?=[A-Z][A-Z\d]{2}\s+\w)", value):
            if words := entry.split():
                participant = self._participant(words[0])
                if len(words) > 1:
                    participant.role = standard_role(words[-1])
                name = " ".join(words[1:-1])
                if name and name != participant.code and standard_role(name) not in (TARGET_CHILD, "Child"):
                    participant.name = name

    def _add_id(self, value: str) -> None:
        parts = [part.strip() for part in value.split("|")]
        language, corpus, code, age, sex, _, _, role, *_ = parts + [""] * 8
        if code:
            self._id_language = self._id_language or language
            participant = self._participant(code)
            participant.age, participant.sex, participant.corpus = age, sex.lower() or None, corpus or None
            if role and participant.role != TARGET_CHILD:
                participant.role = standard_role(role)

    def _target_child(self) -> Participant:
        """By role, and the one coded CHI among several. With no such role, CHI or else the only child."""
        everyone = self.participants.values()
        if targets := [one for one in everyone if one.role == TARGET_CHILD]:
            return next((one for one in targets if one.code == "CHI"), targets[0])
        children = [one for one in everyone if one.role == "Child"]
        if "CHI" not in self.participants and len(children) == 1:
            return children[0]
        return self._participant("CHI")

    def _about_child(self, what: str) -> str:
        keys = (f"{what} of {who.lower()}" for who in (self.child.code, self.child.name or "child", "child"))
        return next((self.values[key] for key in keys if key in self.values), "")


def parse_date(text: str) -> date | None:
    """A date, unless it might be read two ways, as 01/02/2001 might."""
    if short := re.fullmatch(r"(\d\d?-[A-Za-z]+-)(\d\d)", text):
        text = f"{short[1]}{20 if short[2] < '50' else 19}{short[2]}"
    parts = re.findall(r"\d+|[a-z]{3,}", text.lower())[:3]
    years = [int(part) for part in parts if len(part) == 4 and part.isdecimal()]
    named = [_MONTHS.index(part[:3]) + 1 for part in parts if part[:3] in _MONTHS]
    numbers = [int(part) for part in parts if len(part) < 3]
    with suppress(ValueError):
        (year,), (month, day) = years, named + numbers
        if named or len(parts[0]) == 4:
            return date(year, month, day)
        if max(month, day) > 12 or month == day:
            return date(year, min(month, day), max(month, day))
    return None


def months_between(born: date, day: date) -> float:
    """Whole calendar months, and the days since the last of them."""
    months = 12 * (day.year - born.year) + day.month - born.month
    if day.day >= born.day:
        return months + (day.day - born.day) / DAYS_PER_MONTH
    month_before = date.fromordinal(day.toordinal() - day.day).day
    return months - 1 + (max(month_before - born.day, 0) + day.day) / DAYS_PER_MONTH
