"""Parsing of date columns, in the formats that people and programs write."""

import re
import unicodedata
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import polars as pl

from whytopic.errors import InputError, Option, warn
from whytopic.io.columns import text_series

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
    name[:length]: f"m{number}"
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
# Words that may follow a time of day and are not zones.
_NOT_A_ZONE = re.compile(r"h|hrs?|hours|uhr|uur|on|le|(mon|tue|wed|thu|fri|sat|sun)(.*day|r?s)?")
# RFC 5322 fixes the first for e-mail. The tz database leaves Arabia's and Singapore's unnamed.
_FIXED_ZONES = {"utc": [0], "ut": [0], "cst": [-6], "cdt": [-5], "pst": [-8]}
_FIXED_ZONES |= {"ast": [-4, 3], "sst": [-11, 8]}
_MISSING = ("", "-", "--", "?", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown")
_CLOCK = (
    r"t?(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?(?:\s*(?<half>[ap])\.?m\b\.?)?"
    r"(?:\s*(?:z\b|(?:utc|[a-z]{1,3}t)?\s*(?<sign>[+-])(?<hours>\d\d?):?(?<minutes>\d\d)?\b)"
    r"(?:\s*\(.*\))?)?"
)
# A whole date and an hour. Only after those are 11.15 and 11h15 a time of day.
_BEFORE_CLOCK = r"^([^:]*(?:\d{4}|\d[-./]\d\d?[-./]\d)[^:]*?[\st]\d\d?)"
_RESPELLINGS = (
    (r"^(\d{8})t?(\d\d)(\d\d)(\d\d)(z|[+-]\d+)?$", "$1 $2:$3:$4$5"),
    (r"^(\d{4})(?:m?(\d\d)(\d\d)?)?(?:\.0)?([ t,]|$)", "$1 $2 $3 "),
    (r"([a-z]{3}[-/]?\d{2,4}):(\d\d:\d\d:|\d\d:\d\d$)", "$1 $2"),  # SAS, and web servers' logs
    (_BEFORE_CLOCK + r"[.h](\d\d)\.(\d\d)\b", "$1:$2:$3"),
    (_BEFORE_CLOCK + r"[.h](\d\d)(\s|[ap]m|z|[+-]|$)", "$1:$2$3"),
)
_NUMBER = r"^(\d{5}|\d{9,10}|\d{12,13}|\d{15,16}|\d{18,19})(\.\d+)?$"
_EXCEL_DAYS_TO_1970 = 25569
# Of a day as `_plain_day` spells it, where March is "m3". The first that fits is taken.
_FORMATS = """
    %Y-%m-%d %d.%m.%y %d.%m.%Y %d-m%m-%y %d-m%m-%Y m%m-%d-%y m%m-%d-%Y %Y-m%m-%d %Y-%d-m%m
    %Y-%m %m-%Y m%m-%y m%m-%Y %Y-m%m %Y %G-w-%V-%u
"""


def parse_dates(series: pl.Series, day_first: bool | None = None, quiet: bool = False) -> pl.Series:
    """A column as `Datetime("us")`, with times that have a zone in UTC.

    Empty cells are null. So are those that are no dates, with a warning, if they are under half.
    """
    if isinstance(series.dtype, pl.Datetime) and series.dtype.time_zone:
        series = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
    if series.dtype in (pl.Datetime, pl.Date):
        return series.cast(pl.Datetime("us"))
    written = text_series(series)
    cells = written.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
    cells = cells.set(cells.is_in(_MISSING).fill_null(False), None)
    for pattern, replacement in _RESPELLINGS:
        cells = cells.str.replace(pattern, replacement)
    # Far fewer days than times occur, so each day is parsed once. "@" marks the time.
    days = cells.str.replace(_CLOCK, "@${sign} ")
    distinct = days.filter(~days.str.contains(_NUMBER)).unique(maintain_order=True)
    midnights = _midnights(distinct, day_first, series.name)
    midnight = days.replace_strict(distinct, midnights, default=None, return_dtype=midnights.dtype)
    moments = pl.select(pl.coalesce(_counted_time(cells), pl.lit(midnight) + _time_of_day(cells)))
    dates = moments.to_series().alias(series.name)
    if len(unread := (dates.is_null() & cells.is_not_null()).arg_true()):
        problem = (
            f"Row {unread[0] + 1} of column {series.name!r} holds {written[unread[0]][:40]!r}, "
            "which is not a date, or not in the order of the others."
        )
        if len(unread) >= dates.count():
            raise InputError(f"{problem} Write it like 2024-01-31, or leave it empty.")
        if not quiet:
            warn(f"{problem} {len(unread):,} of {len(dates):,} rows are left undated.")
    return dates


def _midnights(days: pl.Series, day_first: bool | None, column: str) -> pl.Series:
    """The start of each day, in UTC if it has a zone's name."""
    zoned = [_without_zone(day) for day in days]
    plain, zones = [_plain_day(day) for day, _ in zoned], [zone for _, zone in zoned]
    # "Mar 24" is a day, and has no year, where the column has more such numbers than months.
    short = {day for day in plain if re.fullmatch(r"m\d+-\d\d", day)}
    if len({day[-2:] for day in short}) > len({day[:-2] for day in short}):
        plain = ["" if a in short and " " in b else a for a, b in zip(plain, days, strict=True)]
    by_day = _parsed(plain, f"{_FORMATS} %d-%m-%y %d-%m-%Y")
    by_month = _parsed(plain, f"{_FORMATS} %m-%d-%y %m-%d-%Y")
    # A date such as 25/01/2024 decides for all, unless many say otherwise.
    votes = by_day.filter(by_day.is_null() != by_month.is_null()).is_not_null()
    share, doubtful = (
        sum(votes) / len(votes) if len(votes) else 0.5,
        (by_day != by_month).arg_true(),
    )
    if day_first is None and len(doubtful) and 0.25 <= share <= 0.75:
        row, flags = doubtful[0], (Option("day_first", True), " or ", Option("day_first", False))
        readings = f"{by_day[row]:%d %B} or {by_month[row]:%d %B}"
        day = re.sub("@[+-]?", "", days[row]).strip()
        raise InputError(f"{day!r} in column {column!r} could be {readings}. Pass ", *flags, ".")
    chosen = by_day if (share >= 0.5 if day_first is None else day_first) else by_month
    offsets = list(map(_utc_offsets, zones, chosen.dt.year().fill_null(2000)))
    unclear = [n for n, found in enumerate(offsets) if len(found) != 1 and chosen[n]]
    if unclear and 2 * len(unclear) >= len(days):
        problem = (
            "the name of several time zones" if offsets[unclear[0]] else "not a known time zone"
        )
        cause = f"{zones[unclear[0]][:40].upper()!r} in column {column!r} is {problem}."
        raise InputError(f"{cause} Write its offset instead, like +05:30.")
    return chosen - pl.Series([min(o) if len(o) == 1 else None for o in offsets], dtype=pl.Duration)


def _parsed(days: list[str], formats: str) -> pl.Series:
    found: dict[str, datetime] = {}
    for format in formats.split():
        for day in set(days) - found.keys():
            with suppress(ValueError):
                found[day] = datetime.strptime(day, format)
    return pl.Series([found.get(day) for day in days], dtype=pl.Datetime("us"))


def _plain_day(text: str) -> str:
    """A day's numbers and its month, between hyphens: "25-m3-2024"."""
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text[:100])).strip()
    parts = re.findall(r"\d+|[a-z]+", text)
    if "q" in parts and len(parts) == 3:
        _, quarter, year = sorted(parts, key=lambda part: (part != "q", len(part)))
        return f"{year}-{3 * int(quarter) - 2}" if quarter.isdecimal() else ""
    if "w" in parts:
        return "-".join([*parts, "1"][:4])
    if months := [part for part in parts if part in _MONTHS]:  # a first "mar" is a Tuesday
        parts = parts[parts.index(months[0]) + 1 :] if len(months) == 2 else parts
        return "-".join(_MONTHS.get(p, p) for p in parts if p.isdecimal() or p in _MONTHS)
    # Those who put the month first do not write dots.
    return ("." if re.match(r"\d\d?\. ?\d\d?\.", text) else "-").join(parts)


def _without_zone(text: str) -> tuple[str, str]:
    """The day, and any zone's name that follows the time or ends the text."""
    zone = "utc"
    for pattern in r"(?<=@ )[\s,(]*([a-z][a-z/_]*)\)?", r"[\s,(]+([a-z][a-z/_]*)[^\w@]*$":
        if "@ " in text and (word := re.search(pattern, text)) and word[1] not in _MONTHS:
            zone = zone if _NOT_A_ZONE.fullmatch(word[1]) else word[1]
            text = f"{text[: word.start()]} {text[word.end() :]}"
    return text, zone


@cache
def _utc_offsets(zone: str, year: int) -> set[timedelta]:
    """What a zone's abbreviation stood for in that year, by the tz database."""
    if zone in _FIXED_ZONES:
        return {timedelta(hours=hours) for hours in _FIXED_ZONES[zone]}
    days = (datetime(year, month, 15, tzinfo=place) for place in _places() for month in (1, 7))
    return {day.utcoffset() or timedelta() for day in days if f"{day:%Z}".lower() == zone}


@cache
def _places() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones()]


def _counted_time(cells: pl.Series) -> pl.Expr:
    """Excel's days, seconds since 1970, or thousandths of them and so on, told by their size."""
    number = pl.when(cells.str.contains(_NUMBER)).then(cells).cast(pl.Float64)
    unix = number * (1e6 / pl.lit(1000.0) ** ((number.log10() - 8) // 3))
    excel = ((number - _EXCEL_DAYS_TO_1970) * 86400).round() * 1e6
    microseconds = pl.when(number < 1e5).then(excel).otherwise(unix)
    return microseconds.round().cast(pl.Int64, strict=False).cast(pl.Datetime("us"))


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
