"""Coming from the zero-shot pipeline, and going to a fine-tuned transformer."""

import re

import pytest

from whytopic import TopicClassifier, Training, train_student, zero_shot
from whytopic.errors import InputError


def test_zero_shot_answers_in_the_pipelines_shape():
    result = zero_shot("The striker scored", "space, sport", hypothesis_template="About {}.")
    assert result["sequence"] == "The striker scored"
    assert result["labels"] == ["sport", "space"]
    assert sum(result["scores"]) == pytest.approx(1)
    [both] = zero_shot(["football in orbit"], candidate_labels=["space", "sport"], multi_label=True)
    assert min(both["scores"]) > 0.5
    assert zero_shot("The striker scored", ["space"])["scores"][0] < 0.5


@pytest.fixture
def tiny_encoder(news, tmp_path):
    pytest.importorskip("torch", reason="the transformers extra is not installed")
    hub = pytest.importorskip("transformers", reason="the transformers extra is not installed")
    words = sorted(set(re.findall(r"\w+", " ".join(news.texts).lower())))
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    hub.BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(
        tmp_path / "tiny"
    )
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    hub.BertModel(hub.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(
        tmp_path / "tiny"
    )
    return str(tmp_path / "tiny")


def test_the_student_learns_and_is_an_ordinary_model(news, tiny_encoder, tmp_path):
    from transformers import pipeline

    teacher = TopicClassifier(news.names)
    training = Training(tiny_encoder, epochs=60, learning_rate=5e-3, confident_share=1)
    folder = train_student(teacher, [*news.texts, None], tmp_path / "student", training)
    answers = [
        answer["label"] for answer in pipeline("text-classification", str(folder))(news.texts)
    ]
    assert (teacher.predict(news.texts) == answers).mean() >= 0.9
    with pytest.raises(InputError, match="new folder"):
        train_student(teacher, news.texts, folder, training)


def test_bootstrap_from_the_command_line(cli, news_file, tiny_encoder, tmp_path):
    options = "--labels", "space,sport", "--encoder", tiny_encoder, "--output", tmp_path / "student"
    assert cli("bootstrap", news_file, *options).code == 0
    assert '"sport"' in (tmp_path / "student" / "config.json").read_text()


def test_a_folder_with_no_model_gets_one_line(news, tmp_path):
    pytest.importorskip("transformers")
    with pytest.raises(InputError, match=r"\ACannot load the model .* or its folder\.\Z"):
        train_student(
            TopicClassifier(news.names), news.texts, tmp_path / "student", Training(str(tmp_path))
        )
