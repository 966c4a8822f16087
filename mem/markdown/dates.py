"""Dates as people write them."""

import re
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4})"
_SPELLINGS = (
    rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"{_DAY}[ -](?:of )?{_NAME},?[ -]{_YEAR}",
    rf"{_NAME} {_DAY},? {_YEAR}",
    rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",  # nobody puts the month first with dots
    rf"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]{_YEAR}",
)
_LEAD = r"[\W_]*(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"


def parse_date(text: str) -> date:
    """The date that `text` starts with. The ValueError's message completes "`text` ..."."""
    for spelling in _SPELLINGS:
        if found := re.match(rf"{_LEAD}{spelling}(?!\d)", text[:60], re.IGNORECASE):
            break
    else:
        raise ValueError("is not a date; write YYYY-MM-DD")
    parts = found.groupdict()
    if "first" in parts:
        month, day = sorted((int(parts["first"]), int(parts["second"])))
        if 0 < month < day <= 12:
            raise ValueError("is ambiguous: the day or the month may come first; write YYYY-MM-DD")
    else:
        name = parts["month"].lower()
        month = _MONTHS.index(name) + 1 if name in _MONTHS else int(name)
        day = int(parts["day"])
    try:
        return date(int(parts["year"]), month, day)
    except ValueError:
        raise ValueError("is not a day in the calendar") from None


def iso_date(text: str) -> str:
    """`text` as YYYY-MM-DD, or empty if it is no date."""
    try:
        return parse_date(text).isoformat() if text else ""
    except ValueError:
        return ""
