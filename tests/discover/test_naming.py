"""Names of narrow topics, of parents, and from a `namer`. The texts are model-written."""

import pytest

from whytopic import TopicModel, analysis, load
from whytopic.discover.representation.grammar import is_well_formed, stems
from whytopic.discover.representation.profiles import Profiler
from whytopic.errors import InputError

FRAMES = ["Which {} for {}?", "About a {} in {}", "Why no {}, with {}?", "Where is the {} of {}?"]
PRODUCTS = {
    "Visual Studio": "solution debugger breakpoint toolbox",
    "MATLAB": "matrix plot vector histogram",
    "Cocoa": "delegate outlet nib sheet",
    "Subversion": "commit branch trunk revision",
}
QUESTIONS = [
    frame.format(noun, product)
    for product, nouns in PRODUCTS.items()
    for noun, frame in zip(nouns.split(), FRAMES, strict=True)
]
ASIDES = ["", "Hello. ", "Please. ", "Why? ", "Thanks! ", "Hi there. "]
REQUESTS = ["My card has not arrived.", "Where is my virtual card?", "What is the exchange rate?"]
TICKETS = [aside + request for request in REQUESTS for aside in ASIDES]


@pytest.fixture(scope="module")
def products():
    return TopicModel(4).fit(QUESTIONS)


def test_products_keep_their_word_order_capitals_and_sense(products):
    assert set(products.topic_names.values()) == set(PRODUCTS)
    assert products.topic("Visual Studio").words[0] == "visual studio"
    assert not {"chocolate", "beverage", "drink"} & set(products.topic("Cocoa").added)


def test_a_phrase_keeps_its_negation():
    names = set(TopicModel(3).fit(TICKETS).topic_names.values())
    assert names == {"card has not arrived", "virtual card", "exchange rate"}


def test_top_words_are_no_function_words_or_ngrams_of_them():
    words = [word for topic in TopicModel(3).fit(TICKETS).topics_ for word in topic.words]
    assert words
    assert not {"my", "not", "has", "the", "a"} & {part for word in words for part in word.split()}


def test_an_ignored_word_is_in_no_name():
    names = TopicModel(3, ignore=["has", "virtual"]).fit(TICKETS).topic_names.values()
    assert not {"has", "virtual"} & {word for name in names for word in name.split()}


def test_a_loaded_model_names_a_merger_with_the_texts_spelling(products, tmp_path):
    products.save(tmp_path / "model")
    merged = load(tmp_path / "model").merge(["Cocoa", "MATLAB"])
    assert {"Cocoa and MATLAB", "MATLAB and Cocoa"} & set(merged.topic_names.values())


def test_a_saved_model_holds_no_phrase_of_a_single_text(products):
    spellings = list(products.term_counts_.phrases.spellings)
    assert "Visual Studio" in spellings
    for spelling in (spelling for spelling in spellings if " " in spelling):
        assert sum(spelling.lower() in text.lower() for text in QUESTIONS) >= 2


def test_a_parent_of_unlike_topics_is_named_after_both(news, topic_of):
    model = TopicModel(5).fit(news.texts)
    ids = [topic_of(model, "sport"), topic_of(model, "health")]
    names = {model.topic(id_).name for id_ in ids}
    assert set(model.merge(ids).topic(ids[0]).name.split(" and ")) == names


def test_no_parent_has_another_branchs_name(model):
    def names(branch):
        return [branch.name, *(name for child in branch.children for name in names(child))]

    found = names(analysis.hierarchy(model))
    assert len(set(found)) == len(found) > 6


def test_a_namer_names_topics_and_only_its_names_are_saved(news, tmp_path):
    def namer(words, examples):
        assert examples and set(examples) <= set(news.texts)
        return f" About {words[0]}\n"

    model = TopicModel(5, namer=namer).fit(news.texts)
    model.rename(4, "mine").merge([0, 1]).split(2)
    assert [t.name for t in model.topics_ if t.name != f"About {t.words[0]}"] == ["mine"]
    assert all(
        child.name.startswith(("About", "mine")) for child in analysis.hierarchy(model).children
    )
    model.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert (loaded.namer, loaded.topic_names) == (None, model.topic_names)


def test_a_namers_repeats_are_told_apart_and_its_blanks_filled(products):
    same = TopicModel(4, namer=lambda words, examples: "IDE").fit(QUESTIONS)
    names = sorted(same.topic_names.values())
    assert names[0] == "IDE"
    assert {name[5:-1] for name in names[1:]} < set(PRODUCTS)
    silent = TopicModel(4, namer=lambda words, examples: None).fit(QUESTIONS)
    assert silent.topic_names == products.topic_names


@pytest.mark.parametrize("namer", ["gpt", lambda words, examples: words])
def test_a_bad_namer_is_refused(namer):
    with pytest.raises(InputError, match="`namer` must"):
        TopicModel(4, namer=namer).fit(QUESTIONS)


def test_a_topic_that_no_candidate_suits_is_named_by_two_of_its_words():
    nouns = "tulip violin glacier passport cheddar hammer sonnet walrus ballot saddle comet yacht"
    [topic] = TopicModel(1).fit([f"A {noun}" for noun in nouns.split()]).topics_
    assert len(set(topic.name.split(" and ")) & set(nouns.split())) == 2


@pytest.mark.parametrize(
    ("name", "function_words", "is_sound"),
    [
        ("rate of exchange", ["of"], True),
        ("card has not arrived", ["has", "not"], True),
        ("transfer and transport", ["and"], True),
        ("long does transfers", ["does"], False),
        ("card if I live in", ["if", "i"], False),
        ("good and good", ["and"], False),
        ("charged charges", [], False),
    ],
)
def test_a_name_is_no_fragment_and_repeats_no_word(name, function_words, is_sound):
    assert is_well_formed(name, function_words) == is_sound


def test_a_name_does_not_end_in_an_adjective_or_before_its_complement():
    people = "seller", "buyer", "agent", "lender", "tenant", "landlord"
    texts = [f"The {x} is liable" + ", for damages" * (len(x) > 5) for x in people]
    texts += [f"A film directed by {x}" for x in ("Kurosawa", "Varda", "Bergman", "Fellini")]
    assert set(TopicModel(2).fit(texts).topic_names.values()) == {"damages", "film"}


def test_words_that_only_start_alike_are_different_names():
    assert stems("transfer") == stems("Transferring") != stems("transport")


@pytest.mark.parametrize(("praised", "is_offered"), [(8, False), (2, True)])
def test_a_negation_is_offered_only_if_most_texts_have_one(english, praised, is_offered):
    helpers = "staff", "crew", "desk", "agent", "pilot", "team", "host", "nurse"
    texts = [f"Great help, {helper}" for helper in helpers]
    texts = texts[:praised] + [f"No help, {x}" for x in ("gate", "phone", "mail", "chat")]
    model = TopicModel(1).fit(texts)
    profiler = Profiler(model.term_counts_, model.model.scorer.tokenizer.lexicon, english)
    offered = [name.lower() for name in profiler.profile([0]).phrases.spellings]
    assert ("no help" in offered) == is_offered


def test_a_parents_name_covers_its_largest_child(news, topic_of):
    sport = [text for text, label in zip(*news, strict=True) if label == "sport"]
    model = TopicModel(5).fit(news.texts + sport)
    largest = model.topics_[0].name
    assert model.merge([2, 1, 0]).topic(2).name.startswith(largest.split(" and ")[0])
