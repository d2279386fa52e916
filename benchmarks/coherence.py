"""NPMI beside gensim's, and the automatic measures beside people's judgements."""

import time
from functools import partial
from itertools import pairwise

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from benchmarks.corpora import SHARED, load
from benchmarks.tables import heading, row
from whytopic import TopicModel
from whytopic.evaluate import automatic_intrusion, embedding_coherence, npmi
from whytopic.evaluate.coherence import counted_tokens


def run() -> None:
    beside_gensim()
    beside_people()


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), time.perf_counter() - wall, time.process_time() - cpu


def beside_gensim() -> None:
    """Ours starts from the raw texts; gensim is handed their tokens and its dictionary."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    texts = load("bbc").texts
    heading("NPMI on bbc", ["topics", "largest difference", "ours", "gensim", "ratio of CPU time"])
    for count in 5, 20:
        model = TopicModel(count).fit(texts)
        tokenizer, topics = (
            model.model.scorer.tokenizer,
            [topic.words[:10] for topic in model.topics_],
        )
        starts, concepts = counted_tokens(tokenizer.lexicon, tokenizer.tokens(texts))
        tokens = [list(map(str, concepts[start:end])) for start, end in pairwise(starts)]
        peer = CoherenceModel(
            topics=[list(map(str, tokenizer.lexicon.find_all(words))) for words in topics],
            texts=tokens,
            dictionary=Dictionary(tokens),
            coherence="c_npmi",
            processes=1,
        )
        theirs, *their_times = timed(peer.get_coherence_per_topic)
        ours, *our_times = timed(partial(npmi, topics, texts, reader=tokenizer))
        times = (f"{wall:.2f} s ({cpu:.2f} s of CPU)" for wall, cpu in (our_times, their_times))
        ratio = their_times[1] / our_times[1]
        row(count, f"{np.abs(ours - theirs).max():.0e}", *times, f"{ratio:.0f}×")


def beside_people() -> None:
    hoyle, lau = (
        pl.read_parquet(SHARED / "reference" / f"coherence_{name}.parquet")
        for name in ("hoyle2021", "lau2016")
    )
    heading(
        "Spearman's correlation with people's mean judgement of a topic",
        ["judgements", "topics", "embedding coherence", "automatic intrusion", "the authors' NPMI"],
    )
    for title, table, column, top in (
        ("Hoyle et al., ratings", hoyle, "ratings_scores_avg", 10),
        ("Hoyle et al., intruders found", hoyle, "intrusion_scores_avg", 5),
        ("Lau and Baldwin, ratings", lau, "rating_top10", 10),
    ):
        for (corpus,), part in table.group_by("corpus", maintain_order=True):
            models = part.partition_by("model") if "model" in part.columns else [part]
            part = pl.concat(models)
            measures = [
                embedding_coherence(part["words"], top=top),
                np.concatenate([automatic_intrusion(model["words"]) for model in models]),
                part.get_column("c_npmi_10_full", default=None),
            ]
            cells = ("" if m is None else f"{spearmanr(m, part[column])[0]:.2f}" for m in measures)
            row(f"{title}: {corpus}", len(part), *cells)
