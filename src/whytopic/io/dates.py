"""Parsing of date columns, in the formats that people and programs write."""

import re
import unicodedata
from collections.abc import Collection
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

import polars as pl

from whytopic.errors import InputError, Option
from whytopic.io.columns import texts_in

# English, French, German, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTH_NAMES = (
    "january janvier januar janner enero gennaio janeiro januari",
    "february fevrier februar febrero febbraio fevereiro februari",
    "march mars marz mrz marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
# Words that may follow a time of day and are not zones.
_NOT_A_ZONE = re.compile(
    r"h|hrs?|hours|uhr|uur|on|le|(mon|tue|wed|thu|fri|sat|sun)([a-z]*day|r?s)?"
)
# RFC 5322 fixes these for e-mail dates, though other zones share the names.
_MAIL_ZONES = {"utc": 0, "ut": 0, "cst": -6, "cdt": -5, "pst": -8}
_AMBIGUOUS_ZONES = ("ast", "sst")  # also Arabia and Singapore, which the tz database leaves unnamed
_MISSING = ("", "-", "--", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown")
_CLOCK = (
    r"t?(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?(?:\s*(?<half>[ap])\.?m\b\.?)?"
    r"(?:\s*(?:z\b|(?:utc|[a-z]{1,3}t)?\s*(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?\b)"
    r"(?:\s*\(.*\))?)?"
)
# A whole date and an hour. Only after those are 11.15 and 11h15 a time of day.
_BEFORE_CLOCK = r"^([^:]*(?:\d{4}|\d[-./]\d\d?[-./]\d)[^:]*?[\st]\d\d?)"
_EXCEL_ZERO = datetime(1899, 12, 30)


class _Candidates(NamedTuple):
    """A date as read with the day first, and with the month first."""

    day_first: datetime | None
    month_first: datetime | None


def parse_dates(series: pl.Series, day_first: bool | None = None) -> pl.Series:
    """A column as `Datetime("us")`, with times that have a zone in UTC and null where empty."""
    if isinstance(series.dtype, pl.Datetime) and series.dtype.time_zone:
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if series.dtype in (pl.Datetime, pl.Date):
        return series.cast(pl.Datetime("us"))
    written = pl.Series(texts_in(series), dtype=pl.String)
    cells = written.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    cells = cells.set(cells.is_in(_MISSING).fill_null(False), None)
    cells = cells.str.replace(r"^(\d{8})t?(\d\d)(\d\d)(\d\d)(z|[+-]\d+)?$", "$1 $2:$3:$4$5")
    cells = cells.str.replace(_BEFORE_CLOCK + r"[.h](\d\d)\.(\d\d)\b", "$1:$2:$3")
    cells = cells.str.replace(_BEFORE_CLOCK + r"[.h](\d\d)(\s|[ap]m|z|[+-]|$)", "$1:$2$3")
    # Far fewer days than times occur, so only the days are parsed one by one. "@" marks the time.
    days = cells.str.replace(_CLOCK, "@${sign} ")
    is_unix = days.str.contains(r"^(\d{9,10}|\d{12,13}|\d{15,16}|\d{18,19})(\.\d+)?$")
    days = days.set(is_unix.fill_null(False), None)
    candidates = {
        day: _parse_zoned_day(day, series.name)
        for day in days.drop_nulls().unique(maintain_order=True)
    }
    if day_first is None:
        day_first = _infer_order(candidates, series.name)
    chosen = [both.day_first if day_first else both.month_first for both in candidates.values()]
    midnight = days.replace_strict(
        pl.Series(list(candidates), dtype=pl.String),
        pl.Series(chosen, dtype=pl.Datetime("us")),
        default=None,
        return_dtype=pl.Datetime("us"),
    )
    moments = pl.select(
        pl.when(is_unix).then(_unix_time(cells)).otherwise(pl.lit(midnight) + _time_of_day(cells))
    ).to_series()
    if len(unread := (moments.is_null() & cells.is_not_null()).arg_true()):
        raise InputError(
            f"Row {unread[0] + 1} of column {series.name!r} holds {written[unread[0]][:40]!r}, "
            "which is not a date, or not in the order of the others (",
            Option("day_first", True),
            ", ",
            Option("day_first", False),
            "). Write it like 2024-01-31, or leave it empty.",
        )
    return moments.alias(series.name)


def _infer_order(candidates: dict[str, _Candidates], column: str) -> bool:
    """Whether the day comes first. One date such as 25/01/2024 decides it for all."""
    for both in candidates.values():
        if (both.day_first is None) != (both.month_first is None):
            return both.month_first is None
    for day, both in candidates.items():
        if both.day_first != both.month_first:
            day = re.sub("@[+-]?", "", day).strip()
            raise InputError(
                f"{day!r} in column {column!r} could be {both.day_first:%d %B} or "
                f"{both.month_first:%d %B}. Pass ",
                Option("day_first", True),
                " or ",
                Option("day_first", False),
                ".",
            )
    return True


def _parse_zoned_day(text: str, column: str) -> _Candidates:
    """Midnight of a day, in UTC if a zone's name follows the time or ends the text."""
    zone = "utc"
    for pattern in r"(?<=@ )[\s,(]*([a-z][a-z/_]*)\)?", r"[\s,(]+([a-z][a-z/_]*)[^\w@]*$":
        if "@ " in text and (word := re.search(pattern, text)) and word[1] not in _MONTHS:
            zone = zone if _NOT_A_ZONE.fullmatch(word[1]) else word[1]
            text = f"{text[: word.start()]} {text[word.end() :]}"
    days = _parse_day(re.sub("@[+-]?", "", text))
    return _Candidates(*(day and day - _utc_offset(zone, day.year, column) for day in days))


def _utc_offset(zone: str, year: int, column: str) -> timedelta:
    if zone in _MAIL_ZONES:
        return timedelta(hours=_MAIL_ZONES[zone])
    offsets = _zone_offsets(year).get(zone, set())
    if len(offsets) == 1 and zone not in _AMBIGUOUS_ZONES:
        return min(offsets)
    problem = "the name of several time zones" if offsets else "not a known time zone"
    raise InputError(
        f"{zone[:40].upper()!r} in column {column!r} is {problem}. "
        "Write its offset instead, like +05:30."
    )


@cache
def _zone_offsets(year: int) -> dict[str, set[timedelta]]:
    """The UTC offsets of each zone abbreviation in that year, from the tz database."""
    offsets: dict[str, set[timedelta]] = {}
    for zone in _zones():
        for month in 1, 7:
            day = datetime(year, month, 15, tzinfo=zone)
            offsets.setdefault(f"{day:%Z}".lower(), set()).add(day.utcoffset() or timedelta())
    return offsets


@cache
def _zones() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones()]


def _parse_day(text: str) -> _Candidates:
    text = unicodedata.normalize("NFKD", text).encode("ascii", "replace").decode().strip()
    text = re.sub(r"(?<=[a-z])\?", "", text)  # what is left of an accent
    numbers = re.findall(r"\d+", text)
    words = re.findall(r"[a-z]+", text)
    if len(text) > 100:
        return _Candidates(None, None)
    if not words and len(numbers) == 3 and len(numbers[0]) <= 2:
        first, second, year = numbers
        day_first = _date(year, second, first)
        # Those who put the month first do not write dots.
        return _Candidates(day_first, day_first if "." in text else _date(year, first, second))
    day = _day_in_words(numbers, words) if words else _day_in_digits(text, numbers)
    return _Candidates(day, day)


def _day_in_digits(text: str, numbers: list[str]) -> datetime | None:
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        return _EXCEL_ZERO + timedelta(seconds=round(float(text) * 86400))
    if packed := re.fullmatch(r"(\d{4})(?:(\d\d)(\d\d)?)?(?:\.0)?", text):
        return _date(packed[1], packed[2] or 1, packed[3] or 1)
    match list(map(len, numbers)):
        case [4, _, _]:
            return _date(*numbers)
        case [4, _]:
            return _date(numbers[0], numbers[1], 1)
        case [_, 4]:
            return _date(numbers[1], numbers[0], 1)
    return None


def _day_in_words(numbers: list[str], words: Collection[str]) -> datetime | None:
    months = [_MONTHS[word] for word in words if word in _MONTHS]
    years = [number for number in numbers if len(number) == 4]
    others = [number for number in numbers if len(number) != 4]
    if list(words) == ["q"] and len(years) == len(others) == 1:
        return _date(years[0], 3 * int(others[0]) - 2, 1)
    if not years and len(others) == 2:
        years = [others.pop()]
    if not months or len(years) != 1 or len(others) > 1:
        return None
    return _date(years[0], months[-1], others[0] if others else 1)  # a first "mar" is a Tuesday


def _date(year: str, month: str | int, day: str | int) -> datetime | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return datetime(century + int(year), int(month), int(day)) if len(year) in (2, 4) else None
    except (ValueError, OverflowError):
        return None


def _unix_time(cells: pl.Series) -> pl.Expr:
    """Seconds since 1970, or thousandths of them and so on, told apart by their size."""
    number = pl.lit(cells).cast(pl.Float64, strict=False)
    per_second = pl.lit(1000.0) ** ((number.log10() - 8) // 3)
    microseconds = (number * (1e6 / per_second)).round().cast(pl.Int64, strict=False)
    return microseconds.cast(pl.Datetime("us"))


def _time_of_day(cells: pl.Series) -> pl.Expr:
    """The time since midnight in UTC: zero where none is written, null where it is impossible."""
    clock = cells.str.extract_groups(_CLOCK).struct.unnest()

    def number(name: str) -> pl.Expr:
        return pl.lit(clock[name]).cast(pl.Float64, strict=False).fill_null(0)

    half = pl.lit(clock["half"])
    hour = number("hour")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    sign = pl.when(clock["sign"] == "-").then(-1).otherwise(1)
    offset = (number("hours") * 60 + number("minutes")) * sign
    seconds = (hour * 60 + number("minute") - offset) * 60 + number("second")
    possible = (number("hour") <= 24) & (number("minute") < 60) & (number("second") < 61)
    return pl.when(possible).then((seconds * 1e6).round().cast(pl.Int64).cast(pl.Duration("us")))
