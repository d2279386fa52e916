import pytest

from whytopic import Label, TopicClassifier
from whytopic.evaluate import Entailment, compare_classifiers

WORDS = ["rocket", "orbit", "moon", "planet", "butter", "flour", "sugar", "cake"]


@pytest.fixture
def tiny_model(tmp_path):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    vocabulary = {word: number for number, word in enumerate(words)}
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=32).save_pretrained(tmp_path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=len(words),
        max_position_embeddings=32,
        initializer_range=0.3,
        label2id={"contradiction": 0, "entailment": 1},
        id2label={0: "contradiction", 1: "entailment"},
        **sizes,
    )
    transformers.BertForSequenceClassification(config).save_pretrained(tmp_path)
    return str(tmp_path)


def test_entailment_picks_the_most_entailed_label(tiny_model, news):
    entailment = Entailment(tiny_model, texts=7)
    model, tokenizer = entailment.pipeline.model, entailment.pipeline.tokenizer
    labels, texts = [Label("A", "moon"), Label("B", "cake")], WORDS
    expected = []
    for text in texts:
        claims = [f"This text is about {word}." for word in ("moon", "cake")]
        logits = model(**tokenizer([text] * 2, claims, return_tensors="pt")).logits
        expected.append("AB"[logits[:, 1].argmax()])
    *predicted, long, empty = entailment.predict(labels, [*texts, "moon " * 500, ""])
    assert (predicted, long in "AB", empty) == (expected, True, None)
    result = compare_classifiers(TopicClassifier(news.names), *news, entailment=entailment)
    assert result.methods["entailment"].texts == 7
    assert result.methods["this model, on those texts"].texts == 7


def test_the_papers_tables_gain_both_rows(cli, tiny_model, news_file):
    options = ["--entailment", "--entailment-model", tiny_model, "--entailment-texts", 4]
    options += ["--encoder", tiny_model, "--tables", "zeste,bootstrap", "--markdown"]
    lines = cli("papers", news_file, *options).out.splitlines()
    cells = dict(
        line.strip("| ").split(" | ") for line in lines if line[2:3].isalpha() and "|" in line
    )
    assert float(cells["entailment"]) in (0, 25, 50, 75, 100)
    assert float(cells["ZeSTE + encoder"]) < float(cells["ZeSTE"])  # its weights are random
