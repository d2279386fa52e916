"""What exports and transcripts leave in texts is never evidence."""

import pytest

from whytopic import TopicClassifier, TopicModel
from whytopic.text.cleaning import as_written
from whytopic.text.tokenizer import Tokenizer
from whytopic.text.words import split_texts


def words(text):
    found = split_texts(["Before", text, "after"])
    spans = zip(found.starts, found.ends, strict=True)
    spelt = [as_written(found.buffer[a:b].tobytes()) for a, b in list(spans)[: found.rows[-1]]]
    return " ".join(spelt[1:-1])


@pytest.mark.parametrize(
    "debris",
    [
        *("[deleted]", "[ Removed by Reddit ]", "[No abstract available]", "<Media omitted>"),
        *("[inaudible 00:12:03]", "(Laughter and applause.)", "[REDACTED]", "[user]", "[URL]"),
        *("<attached: 0012-PHOTO-2024.jpg>", "[image: Company logo]", "[cid:image001.png]"),
        *("[music playing]", "#NAME?", "#DIV/0!", "{color:#de350b}", "{color}", "{noformat}"),
        *("{panel:title=My title|bgColor=#deebff}", "{code:java}", "[^server log.txt]", "h2."),
        *("[~accountid:5b10a2844c20165700ede21f]", "[~jsmith]", "!Screen Shot (2).png!"),
        *("!image-20240301-101500.png|width=640,height=480!", "![shot](https://example.org/a)"),
        *("[https://a.example/b|https://a.example/b|smart-link]", "(file attached)"),
        *("<This message was edited>", "(edited)"),
        *("__label__housing __label__real-estate", "Speaker 1:", "SPEAKER_00:", "Interviewer:"),
        *("Um, uh, right.", "Uh huh.", "Mm-hmm.", "Yep, yep.", "Ummm...", "Er, well,", "Mhm"),
    ],
)
def test_debris_has_no_words(debris):
    assert words(debris) == ""
    assert words(f"{debris} The bus\n{debris}\nis late") == "The bus is late"


@pytest.mark.parametrize(
    "text",
    [
        *("[Deleted scenes]", "[Python] sort", "[Effect of aspirin on stroke]", "[Video] goal"),
        *("open(url)", "{color: red}", "{player}", "Great!Buy it!", "Speaker: it crackles"),
        *("HMM tagger in the ER", "5 mm, or so", "to err is human", "umbrella hummus yeppers"),
        *(
            "the name of the moderator: Ann",
            "forum né um3",
            "__init__",
            "#name",
            "(no name card here)",
        ),
    ],
)
def test_words_that_look_like_debris_stay(text):
    plain = "".join(c if c.isalnum() else " " for c in text)
    assert words(text) == " ".join(plain.split())


def test_a_caption_of_only_music_has_no_words():
    assert words("[Music]") == ""
    assert words("[Music] New album") == "Music New album"


def test_a_filler_does_not_part_a_phrase(english):
    read = Tokenizer(english.lexicon).concepts
    assert read("my credit uh card, um, right turn") == read("my credit card, right turn")


@pytest.mark.parametrize("encoding", ["sloppy-windows-1252", "latin-1", "mac_roman"])
def test_mojibake_is_read_as_its_words(english, encoding):
    import ftfy.bad_codecs  # noqa: F401  (it registers the first encoding)

    text = "It’s the “landlord’s” café – naïve “buses” don’t come"
    garbled, tokenizer = text.encode().decode(encoding), Tokenizer(english.lexicon)
    assert tokenizer.concepts(garbled) == tokenizer.concepts(text)
    spans = [garbled[m.start : m.end] for m in tokenizer.mentions(garbled)]
    assert {"buses", "café".encode().decode(encoding)} <= set(spans)


def test_mojibake_that_is_lossy_double_or_only_apparent():
    assert words("Say â€œrentâ€ now") == "Say rent now"
    assert words("the landlordÃ¢â‚¬â„¢s cafÃƒÂ©") == "the landlord s café"
    assert words("ÐŸÑ€Ð¸Ð²ÐµÑ‚") == "Привет"
    assert words("„groß“ «\xa0été\xa0» café’s") == "groß été café s"


def test_a_placeholder_gets_no_label():
    texts = ["[deleted]", "Speaker 2: Uh, yeah.", "__label__crime {color:red}The bus{color}"]
    found = TopicClassifier(["transport", "crime"]).predict(texts)
    assert list(found) == [None, None, "transport"]


@pytest.mark.parametrize("between", [" #", " \x07", "\x00", "\x9d "])
def test_names_and_words_have_no_control_character(between):
    texts = [f"The rocket{between}engine failed {n}" for n in range(9)]
    texts += [f"The goalkeeper{between}injury hurt {n}" for n in range(9)]
    shown = [
        word for topic in TopicModel(2).fit(texts).topics_ for word in (topic.name, *topic.words)
    ]
    assert all(map(str.isprintable, shown))
    assert any(" " in word for word in shown)
