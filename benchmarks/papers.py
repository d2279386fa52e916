"""ZeSTE's and CSTM's tables, on a ConceptNet pack and on the built-in one."""

from benchmarks.corpora import SHARED
from whytopic import Knowledge
from whytopic.errors import InputError
from whytopic.evaluate import papers_tables, read_corpora

FOLDER = SHARED / "corpora"
STAND_INS = ("20ng_raw_test", "bills")  # posts with their headers; unbalanced topics, as in AFP


def installed(*names: str) -> list[Knowledge]:
    packs = []
    for name in names:
        try:
            packs.append(Knowledge.load(name))
        except InputError as error:
            print(f"\nLeft out: {error}")
    return packs


def show(tables) -> None:
    for table in tables:
        print(f"\n{table.markdown()}", flush=True)


def run() -> None:
    corpora = read_corpora([FOLDER])
    more = read_corpora(FOLDER / f"{name}.parquet" for name in STAND_INS)
    for number, pack in enumerate(installed("conceptnet-en", "english")):
        show(papers_tables(corpora + more, pack, tables=["zeste"], baselines=number == 0))
        show(papers_tables(corpora, pack, tables=["bootstrap", "cstm"], baselines=number == 0))
    for pack in installed("conceptnet-fr"):
        french = read_corpora([FOLDER / "masakhanews_fra.parquet"])
        show(papers_tables(french, pack, tables=["zeste"]))
