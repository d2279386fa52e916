"""Topics with reasons: sort texts under label names, or find their topics, and see why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from whytopic.classify.description import Description as Description
    from whytopic.classify.estimator import TopicClassifier as TopicClassifier
    from whytopic.classify.label_files import read_labels as read_labels
    from whytopic.classify.labels import Label as Label
    from whytopic.classify.llm import LanguageModel as LanguageModel
    from whytopic.classify.review import doubtful_codes as doubtful_codes
    from whytopic.classify.review import worth_checking as worth_checking
    from whytopic.classify.semantic.method import Semantic as Semantic
    from whytopic.classify.student import Training as Training
    from whytopic.classify.student import train_student as train_student
    from whytopic.classify.zero_shot import zero_shot as zero_shot
    from whytopic.classify.zeste import ZeSTE as ZeSTE
    from whytopic.discover.clustering.external import FaissKMeans as FaissKMeans
    from whytopic.discover.clustering.method import Neighbourly as Neighbourly
    from whytopic.discover.cstm.method import CSTM as CSTM
    from whytopic.discover.cstm.vectorizer import ConceptVectorizer as ConceptVectorizer
    from whytopic.discover.estimator import TopicModel as TopicModel
    from whytopic.discover.topic import Level as Level
    from whytopic.discover.topic import Representation as Representation
    from whytopic.discover.topic import Topic as Topic
    from whytopic.explanation.evidence import Closest as Closest
    from whytopic.explanation.evidence import Evidence as Evidence
    from whytopic.explanation.evidence import Usage as Usage
    from whytopic.explanation.explanation import Explanation as Explanation
    from whytopic.knowledge.graph import Edge as Edge
    from whytopic.knowledge.home import installed_packs as installed_packs
    from whytopic.knowledge.installing import install_pack as install_pack
    from whytopic.knowledge.installing import remove_pack as remove_pack
    from whytopic.knowledge.lookup import Knowledge as Knowledge
    from whytopic.loading import load as load
    from whytopic.opinion.model import SentimentModel as SentimentModel
    from whytopic.opinion.model import sentiment as sentiment
    from whytopic.report.report import Report as Report
    from whytopic.results.ranks import Assignment as Assignment
    from whytopic.results.ranks import Ranking as Ranking
    from whytopic.results.table import Results as Results
    from whytopic.scoring.model import Decisions as Decisions
    from whytopic.text.passages import Passage as Passage

__version__ = "0.2.0"

# Imported on first use, so that `whytopic --help` loads no numerical library.
_HOMES = {
    "Assignment": "results.ranks",
    "CSTM": "discover.cstm.method",
    "Closest": "explanation.evidence",
    "ConceptVectorizer": "discover.cstm.vectorizer",
    "Decisions": "scoring.model",
    "Description": "classify.description",
    "Edge": "knowledge.graph",
    "Evidence": "explanation.evidence",
    "Explanation": "explanation.explanation",
    "FaissKMeans": "discover.clustering.external",
    "Knowledge": "knowledge.lookup",
    "Label": "classify.labels",
    "LanguageModel": "classify.llm",
    "Level": "discover.topic",
    "Representation": "discover.topic",
    "Neighbourly": "discover.clustering.method",
    "Passage": "text.passages",
    "Ranking": "results.ranks",
    "Report": "report.report",
    "Results": "results.table",
    "Semantic": "classify.semantic.method",
    "SentimentModel": "opinion.model",
    "Topic": "discover.topic",
    "TopicClassifier": "classify.estimator",
    "TopicModel": "discover.estimator",
    "Training": "classify.student",
    "Usage": "explanation.evidence",
    "ZeSTE": "classify.zeste",
    "doubtful_codes": "classify.review",
    "install_pack": "knowledge.installing",
    "installed_packs": "knowledge.home",
    "load": "loading",
    "read_labels": "classify.label_files",
    "remove_pack": "knowledge.installing",
    "sentiment": "opinion.model",
    "train_student": "classify.student",
    "worth_checking": "classify.review",
    "zero_shot": "classify.zero_shot",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in ("analysis", "distributed", "errors", "evaluate"):
        return import_module(f"whytopic.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'whytopic' has no attribute {name!r}")
    return getattr(import_module(f"whytopic.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
