"""scikit-learn's estimator checks. Most feed in numbers; these are the ones that apply to text."""

import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks as checks

from whytopic import ConceptVectorizer, TopicClassifier, TopicModel

ESTIMATORS = [
    TopicClassifier(["business", "health", "politics", "space", "sport"]),
    TopicModel(3),
    ConceptVectorizer(),
]
pytestmark = pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda e: type(e).__name__)


@pytest.mark.parametrize(
    "check",
    [
        checks.check_do_not_raise_errors_in_init_or_set_params,
        checks.check_estimator_cloneable,
        checks.check_estimator_repr,
        checks.check_estimator_tags_renamed,
        checks.check_get_params_invariance,
        checks.check_mixin_order,
        checks.check_no_attributes_set_in_init,
        checks.check_parameters_default_constructible,
        checks.check_set_params,
        checks.check_valid_tag_types,
    ],
)
def test_scikit_learns_own_check(estimator, check):
    check(type(estimator).__name__, clone(estimator))


def test_a_fit_keeps_the_parameters_and_answering_changes_nothing(estimator, news):
    estimator = clone(estimator)
    parameters = estimator.get_params()
    assert estimator.fit(news.texts) is estimator
    assert all(value is parameters[name] for name, value in estimator.get_params().items())
    added = vars(estimator).keys() - parameters.keys()
    assert all(name.startswith("_") or name.endswith("_") for name in added)
    before = dict(vars(estimator))
    (getattr(estimator, "predict", None) or estimator.transform)(news.texts)
    assert all(value is before[name] for name, value in vars(estimator).items())


def test_only_the_classifier_answers_without_a_fit(estimator):
    if isinstance(estimator, TopicClassifier):
        assert clone(estimator).predict(["football"]).tolist() == ["sport"]
    else:
        with pytest.raises(NotFittedError):
            clone(estimator).transform(["football"])
