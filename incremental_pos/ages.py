"""Ages in months, and as researchers write them: years;months.days."""

import math
import re
from contextlib import suppress

from incremental_pos.errors import SettingError

DAYS_PER_MONTH = 30
CHILDES_DB_MONTH = 365.25 / 12
_CHILDESR_MONTH = 365.2425 / 12
_WRITTEN_AGE = re.compile(r"(\d+);(\d+)?(?:\.(\d+)?)?")


def parse_age(age: str | float) -> float:
    """An age in months: 12 × years + months + days / 30.

    Args:
        age: As in CHAT, or a number of months. One that childesr wrote gives the age in its transcript.

    Example:
        >>> parse_age("2;6"), parse_age("2;06.15"), parse_age(24), parse_age("30.0006")
        (30.0, 30.5, 24.0, 30.0)
    """
    if written := _WRITTEN_AGE.fullmatch(str(age).strip()):
        years, months, days = (int(part or 0) for part in written.groups())
        return 12 * years + months + days / DAYS_PER_MONTH
    with suppress(ValueError, TypeError):
        if 0 <= float(age) < math.inf:
            return from_childesr(float(age)) or float(age)
    raise SettingError(f'{age!r} is not an age. Write years;months, such as "2;6", or a number of months.')


def from_childesr(number: float) -> float | None:
    """The transcript's own age, if this number of months bears the mark of childesr's arithmetic.

    childes-db counts days with one length of year, and childesr divides them by a slightly shorter one.
    """
    decimals = len(f"{number:.9f}".rstrip("0").partition(".")[2])
    months = int(min(number, 1e6) * _CHILDESR_MONTH / CHILDES_DB_MONTH + 0.01)
    days = round(min(number, 1e6) * _CHILDESR_MONTH - months * CHILDES_DB_MONTH)
    error = abs((months * CHILDES_DB_MONTH + days) / _CHILDESR_MONTH - number)
    # Few decimals would fit by chance. Some exports have passed through single precision.
    if decimals >= (4 if days else 3) and error <= max(0.5 * 10.0**-decimals, 1e-7 * number):
        return months + days / DAYS_PER_MONTH
    return None


def format_age(months: float, days: bool = False) -> str:
    """An age as researchers write it.

    Example:
        >>> format_age(30.5), format_age(30.5, days=True)
        ('2;6', '2;06.15')
    """
    whole_months, odd_days = divmod(round(months * DAYS_PER_MONTH), DAYS_PER_MONTH)
    years, odd_months = divmod(whole_months, 12)
    return f"{years};{odd_months:02}.{odd_days:02}" if days else f"{years};{odd_months}"
