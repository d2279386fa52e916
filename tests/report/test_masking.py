import pytest
from hypothesis import given
from hypothesis import strategies as st

from whytopic.report.masking import all_masked, masked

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
    "555—010—4479",
    "555--010--4479",
    "555 − 010 − 4479",
    "555     010\t\t4479",
    "[555] 010 4479",
    "555_010_4479",
    "555·010·4479",
    "55\u200b50\u200d10\u20604\xad479",
    "555&nbsp;010&nbsp;4478",
    "555&amp;nbsp;010&#x2011;4478",
    "&#53;&#53;&#53;0104478",
    "555&ZeroWidthSpace;010&hairsp;4478",
    "555<br>010</b> 4478",
    "555%20010%204478",
    "4111, 1111, 1111, 1111",
    "$4111111111111111",
    "٠٥٥ ٥٠١ ٠٤٤٧٨",
    "bob&#64;example.org",
    "bob&commat;example&#46;org",
    "siobhan.o’rourke@example.ie",
    "jürgen.mül\u200bler@example.de",
    "first.last @ example.org",
    "first.last@\r\nexample.org",
    "first.last\n@example.org",
    "first.last&nbsp;@&nbsp;example.org",
    "first (dot) last (at) example (dot) co (dot) uk",
    "jo[AT]example[DOT]org",
    "jo {at} example . org",
    "jo at example dot com",
    "first.last at example.org",
    "07700, 900125",
    "415,555,0132",
    "(415), 555, 4479",
    "+44, 20, 794, 600",
    "06,12,34,56,78",
    "020 7946, 0958",
    "12/03/25 415 555 0132",
    "06.12.25 14.30",
]
HARMLESS = [
    "On 2024-03-25 14:30, or 25/03/2024.",
    "In 1999-2004 it cost $1,250,000, or 12 000 000 francs.",
    "It was $10000.00, then £2500000, 1234567,89 € and USD 1 234 567.",
    "A fee of 10000.00 on 1000000 shares, or $1500-2500.",
    "It cost $10000.00 (12 March), from 2024-03-25 - 2024-04-02.",
    "In 2001, 2002, 2003, 2004.",
    "Rooms 10, 20, 30, 40 and AT&T; <b>R&D</b>",
    "She won 6-4 3-6 7-5 6-2.",
    "Pi is 3.14159265, and room 101 is @ the back.",
    "Sent 12/03/25 14:30, 14:30 12/03/25, 12/03/25 14.30 or 2025-03-12T14:30:05.123456+01:00.",
    "From 12/03/25 - 14/03/25, open 09.00-17.30 and 9:00-17:30, 18:00-22:00.",
    "On March 12, 2024, 1400 came; on 2024-03-25, 2024-03-26, 17 did.",
    "It was 1,250.50, 3,400.75, 12,34,567 or 1,250,000, in 2019.",
    "Sizes 1000, 2500, 120, 75 and 1.5, 2.25, 3.75, 4.5.",
    "Sold at example.org, look at the dot on it @ noon . Then go, thanks @jo_b.",
]


@pytest.mark.parametrize("private", PRIVATE)
def test_addresses_and_numbers_are_hidden(private):
    shown = masked(f"Reach me:{private}, thanks")
    assert (shown[:9], shown[-8:]) == ("Reach me:", ", thanks")
    assert not any(character.isalnum() for character in shown[9:-8])


@pytest.mark.parametrize("text", HARMLESS)
def test_dates_amounts_and_scores_stay(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    "text", ["call 555 0132 $20 fee", "paid 20 € 5550132", "$19.99 555 0132", "$5 555 0132"]
)
def test_an_amount_shields_no_number_beside_it(text):
    assert "555" not in masked(text)


@given(st.lists(st.sampled_from([*"ab1 2-.@(+$\n🚀\u200b", "&#64;", "&nbsp;", "<b>"])).map("".join))
def test_every_character_keeps_its_place(text):
    assert all(new in (old, "•") for old, new in zip(text, masked(text), strict=True))


def test_texts_are_masked_together_as_they_are_alone():
    texts = [*PRIVATE, "555 01", "32 <b", "i> jo", "@example.org", "", "a\0b $", *HARMLESS]
    assert all_masked(texts) == list(map(masked, texts))
