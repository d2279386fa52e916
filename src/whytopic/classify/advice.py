"""What the command and the app say of a fit that expects to be often wrong."""

from whytopic.scoring.model import Model

_LOW_ACCURACY = 0.7


def accuracy_warning(model: Model) -> str | None:
    if model.accuracy is None or model.accuracy >= _LOW_ACCURACY:
        return None
    return (
        f"By the fit's own estimate, only about {round(model.accuracy, 1):.0%} of these labels are "
        "right. Examples are the remedy: label a few texts of each kind yourself, and fit again."
    )
