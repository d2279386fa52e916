"""A script that writes the files of the current format. Run it only until that is released."""

import json
from pathlib import Path

import polars as pl

from whytopic import Knowledge, TopicClassifier, TopicModel
from whytopic.io.models import FORMAT
from whytopic.knowledge.build.pieces import with_pieces
from whytopic.knowledge.pack import read_pack, write_pack

FORMATS = Path(__file__).parent / "formats"
folder = FORMATS / str(FORMAT)
write_pack(with_pieces(read_pack(FORMATS / "1" / "pack")), folder / "pack")
pack = {"knowledge": Knowledge.load(folder / "pack")}
news = pl.read_csv(Path(__file__).parents[2] / "examples" / "news.csv")
texts, labels = news["text"].to_list(), sorted(set(news["label"]))
models = {
    "unfitted": TopicClassifier(labels, **pack),
    "fitted": TopicClassifier(labels, **pack).fit(texts),
    "multi-label": TopicClassifier(labels, multi_label=True, **pack).fit(texts),
    "topics": TopicModel(5, **pack).fit(texts),
}
answers = {}
for name, model in models.items():
    model.save(folder / f"{name}.whytopic")
    answers[name] = [
        [
            why.label,
            round(why.score, 4),
            round(why.confidence, 4),
            [f"[{x.term}]" for x in why.strongest(1)],
        ]
        for why in map(model.explain, texts[:5])
    ]
(folder / "answers.json").write_text(json.dumps(answers) + "\n")
