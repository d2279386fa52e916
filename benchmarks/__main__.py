"""Print the tables of docs/benchmarks/: all of them, or the sections named."""

import argparse
import importlib

SECTIONS = (
    "tasks",
    "classification",
    "several_labels",
    "sentiment",
    "discovery_tasks",
    "discovery",
    "teacher",
    "discovery_teacher",
    "teaching",
    "language_model",
    "in_use",
    "rivals",
    "names",
    "counts",
    "robustness",
    "graph",
    "ablation",
    "discovery_ablation",
    "numerics",
    "student",
    "speed",
    "files",
    "sentiment_speed",
    "features",
    "packs",
    "languages",
    "papers",
    "settings",
    "coherence",
    "cluster",
    "refits",
    "serving",
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
wanted = parser.parse_args().sections or SECTIONS
if unknown := set(wanted) - set(SECTIONS):
    parser.error(f"there is no section {', '.join(unknown)}")
for section in wanted:
    importlib.import_module(f"benchmarks.{section}").run()
