"""Train the built-in sentiment table: `python -m whytopic.opinion.build TRAINING LEXICON`."""

import argparse
from pathlib import Path

from whytopic.opinion.build import sources
from whytopic.opinion.build.training import trained
from whytopic.opinion.build.vocabulary import vocabulary
from whytopic.opinion.table import BUILT_IN

parser = argparse.ArgumentParser(prog="python -m whytopic.opinion.build")
parser.add_argument("training", type=Path, help="has pros_cons.parquet and goemotions.parquet")
parser.add_argument("lexicon", type=Path, help="has Hu and Liu's positive- and negative-words.txt")
arguments = parser.parse_args()

remarks = sources.remarks(arguments.training)
lexicons = [sources.vader_valences(), sources.opinion_valences(arguments.lexicon)]
table = trained(vocabulary(remarks["text"].to_list(), lexicons), remarks)
table.write(BUILT_IN)
print(f"Wrote {len(table.terms):,} terms to {BUILT_IN} ({BUILT_IN.stat().st_size:,} bytes).")
