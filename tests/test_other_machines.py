"""Other systems and library versions, as far as this machine can stand in for them."""

import os
import subprocess
import sys

import pytest

from whytopic import TopicClassifier, pretrained
from whytopic.errors import InputError


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_redirected_output_is_utf8_whatever_the_code_page(options):
    command = "-m", "whytopic", "explain", "a football match", "--labels", "体育=sport,space"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run([sys.executable, *command, *options], env=environment, capture_output=True)
    assert run.returncode == 0, run.stderr
    assert "体育" in run.stdout.decode() or r"\u4f53" in run.stdout.decode()


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="the transformers extra is not installed")


def test_an_encoder_loads_on_a_torch_that_does_not_list_capabilities(torch, monkeypatch):
    encoder = torch.nn.Linear(1, 1)
    encoder.device = torch.device("cpu")
    monkeypatch.setattr("sentence_transformers.SentenceTransformer", lambda name: encoder)
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    assert pretrained.sentence_encoder.__wrapped__("any").weight.dtype == torch.float32


@pytest.mark.parametrize("threads", [1, 2])
def test_an_encoder_keeps_the_users_thread_count(torch, news, threads, monkeypatch):
    from threadpoolctl import threadpool_limits

    seen = set()

    class Encoder:
        def encode(self, texts):
            seen.add(torch.get_num_threads())
            return [[len(text), 1] for text in texts]

    monkeypatch.setenv("WHYTOPIC_THREADS", "4")
    torch.get_num_threads()  # its first call sets a count of its own
    with threadpool_limits(threads, "openmp"):
        TopicClassifier(news.names, encoder=Encoder()).fit(news.texts)
    assert seen == {threads}


def test_a_model_that_cannot_be_fetched_offline_says_so(torch, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(InputError, match=r"not on this machine.*Go online"):
        pretrained.sentence_encoder("whytopic-tests/absent")
