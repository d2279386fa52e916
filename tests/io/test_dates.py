from datetime import date, datetime, timedelta, timezone

import polars as pl
import pytest

from whytopic.errors import InputError, WhytopicWarning
from whytopic.io.dates import parse_dates

DAY = datetime(2024, 3, 25)
MOMENT = datetime(2024, 3, 25, 14, 30)
DAYS = [
    *("2024-03-25", "2024/3/25", "25/03/2024", "3/25/24", "25.03.2024", "20240325", 20240325),
    *("25 Mar 2024", "March 25th, 2024", "25-Mar-24", "25 mars 2024", "25. März 2024"),
    *(
        "2024-W13",
        "2024W13",
        "2024-W13-1",
        "25MAR2024",
        "25mar24",
        "Mon, 25 Mar 2024",
        "25. 3. 2024",
    ),
    *("mar. 25 mars 2024", "25 de marzo de 2024", "2024-Mar-25", "20240325.0"),
    *("2024年3月25日", "２０２４-03-25 ", "45376", 45376.0, date(2024, 3, 25)),
]
MONTHS = [
    *(
        "2024-04",
        "April 2024",
        "2024 Q2",
        "Q2 2024",
        "2024Q2",
        "1.4.24",
        "Apr-24",
        "APR24",
        "Apr '24",
    ),
    *("202404", "2024M04", "4/2024", "avr.-24"),
]
MOMENTS = [
    *("2024-03-25T14:30:00Z", "2024-03-25 14:30", "2024-03-25T20:00:00.000+05:30"),
    *("2024-03-25T15:30:00+0100", "2024-03-25 09:30:00-05", "3/25/2024 2:30 PM"),
    *("Mon, 25 Mar 2024 07:30:00 -0700 (PDT)", "Mon Mar 25 14:30:00 +0000 2024"),
    *("March 25, 2024 at 10:30 a.m. EDT", "2024/03/25 3:30:00 PM GMT+1", "20240325T143000Z"),
    *("2024-03-26 00:30 AEST", "25 March 2024 17:30 MSK", "2024-03-26 00:30 (AEST)"),
    *("Mon Mar 25 08:30:00 CST 2024", "2024-03-26 00:30 AEST +1000", "14:30 March 25 2024"),
    *("25.03.2024 14:30 Uhr", "2024-03-25 14:30 UTC", "2024-03-25 20:00 +0530 (IST)"),
    *("00:30, 26 March 2024 (AEST)", "Tue Mar 26 00:30:00 2024 AEST"),
    *("25-03-2024 14.30", "25.03.2024 14.30.00", "25.3.24 2.30 pm", "25 mars 2024 à 14h30"),
    *("2024-03-25T15.30.00+01:00", "25.03.2024, 14.30 Uhr"),
    *("25MAR2024:14:30:00", "25MAR24:14:30", "25/Mar/2024:15:30:00 +0100", "25/Mar/24 2:30 PM"),
    *(45376.6041667, "2024-03-25T14:30", "2024-03-25T14:30:00"),
    *(1711377000, "1711377000000", 1711377000.0, 1711377000 * 10**9, "20240325143000"),
    datetime(2024, 3, 25, 15, 30, tzinfo=timezone(timedelta(hours=1))),
]


@pytest.mark.parametrize(
    ("written", "expected"),
    [(day, DAY) for day in DAYS]
    + [(moment, MOMENT) for moment in MOMENTS]
    + [(written, datetime(2024, 4, 1)) for written in MONTHS]
    + [(2024, datetime(2024, 1, 1)), ("n/a", None), ("", None)],
)
def test_spellings(written, expected):
    assert parse_dates(pl.Series("day", [written, None])).to_list() == [expected, None]


def test_dates_among_text_in_a_workbook_column():
    mixed = pl.Series([MOMENT, "25 March 2024", None], dtype=pl.Object)
    assert parse_dates(mixed).to_list() == [MOMENT, DAY, None]


def test_the_order_comes_from_another_row_or_from_a_flag():
    assert parse_dates(pl.Series(["01/02/2024", "13/02/2024"]))[0].month == 2
    assert parse_dates(pl.Series(["01/02/2024", "02/13/2024"]))[0].month == 1
    assert parse_dates(pl.Series(["01/02/2024"]), day_first=True)[0].month == 2
    assert parse_dates(pl.Series(["01/02/2024"]), day_first=False)[0].month == 1
    with pytest.raises(InputError, match="`day_first=True` or `day_first=False`"):
        parse_dates(pl.Series(["01/02/2024", "03/03/2024"]))


@pytest.mark.parametrize("written", ["soon", "2024-02-30", "02/13/2024", "2024-01-01 25:61", "42"])
def test_what_is_not_a_date_is_named(written):
    with pytest.raises(InputError, match=f"Row 2 of column 'day' holds '{written}'"):
        parse_dates(pl.Series("day", ["13/02/2024", written]))


def test_a_few_bad_dates_leave_their_rows_undated():
    cells = ["13/02/2024", "soon", "01/02/2024", None, "14/02/2024", "call at 10:30 tomorrow"]
    with pytest.warns(WhytopicWarning, match="Row 2 .*'soon'.* 2 of 6 rows are left undated"):
        days = parse_dates(pl.Series("day", cells)).dt.day().to_list()
    assert days == [13, None, 1, None, 14, None]


def test_one_unclear_zone_does_not_stop_the_rest():
    with pytest.warns(WhytopicWarning, match="1 of 3 rows"):
        parse_dates(pl.Series(["2024-03-25", "2024-03-26", "2024-03-27 10:00 approx"]))


def test_one_slip_does_not_decide_the_order_but_many_leave_it_open():
    cells = ["02/13/2024", *(f"{day}/02/2024" for day in range(12, 20)), "01/02/2024"]
    with pytest.warns(WhytopicWarning, match="1 of 10 rows"):
        assert parse_dates(pl.Series(cells))[-1].month == 2
    with pytest.raises(InputError, match="`day_first=True` or"):
        parse_dates(pl.Series([*cells, "02/14/2024", "02/15/2024", "02/16/2024"]))


def test_days_without_a_year_are_not_taken_for_years():
    assert parse_dates(pl.Series(["Mar 24", "Apr 24"])).dt.year().to_list() == [2024, 2024]
    for cells in (["Mar 24", "Mar 25", "Mar 26"], ["24-Mar"]):
        with pytest.raises(InputError, match="not a date"):
            parse_dates(pl.Series(cells))


@pytest.mark.parametrize("day", ["2024-03-25", "25 March 2024"])
@pytest.mark.parametrize(
    ("zone", "cause"), [("IST", "several"), ("AST", "several"), ("Eastern", "not a known")]
)
def test_an_unclear_zone_is_named(day, zone, cause):
    with pytest.raises(InputError, match=f"'{zone.upper()}' in column 'day' is .*{cause}"):
        parse_dates(pl.Series("day", [f"{day} 12:00 {zone}"]))
