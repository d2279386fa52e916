import pytest
from hypothesis import given
from hypothesis import strategies as st

from whytopic.report.masking import masked

PRIVATE = [
    "jo.o'hara+news@mail.example.org",
    "zoë@exämple.org",
    "jo%40example.org",
    "jo [at] example.org",
    "+44 20 7946 0958",
    "+33 (0)1 99 00 12 34",
    "(415) 555-0132",
    "415.555.0132",
    "555-0132",
    "02.5550132",
    "-" * 300 + "jo@example.org",
    "4155550132",
    "01.99.00.12.34",
    "030 / 2312 5000",
    "415\u2011555\u20110132",
    "4111 1111 1111 1111",
    "4111-1111-1111-1111",
    "4111 1111\n1111 1111",
    "3782\xa0822463\xa010005",
    "４１１１１１１１１１１１１１１１",
    "2024-03-25 415 555 0132",
]
HARMLESS = [
    "On 2024-03-25 14:30, or 25/03/2024.",
    "In 1999-2004 it cost $1,250,000, or 12 000 000 francs.",
    "She won 6-4 3-6 7-5 6-2.",
    "Pi is 3.14159265, and room 101 is @ the back.",
]


@pytest.mark.parametrize("private", PRIVATE)
def test_addresses_and_numbers_are_hidden(private):
    shown = masked(f"Reach me:{private}, thanks")
    assert (shown[:9], shown[-8:]) == ("Reach me:", ", thanks")
    assert not any(character.isalnum() for character in shown[9:-8])


@pytest.mark.parametrize("text", HARMLESS)
def test_dates_amounts_and_scores_stay(text):
    assert masked(text) == text


@given(st.text("ab1 2-.@(+\n🚀"))
def test_every_character_keeps_its_place(text):
    assert all(new in (old, "•") for old, new in zip(text, masked(text), strict=True))
