"""The figures that Harrando and Troncy published, by corpus."""

CORPORA = ("bbc", "agnews", "20ng", "afp", "yahoo_v0", "yahoo_v1")


def _by_corpus(*figures: float | None) -> dict[str, float]:
    pairs = zip(CORPORA, figures, strict=False)
    return {corpus: figure for corpus, figure in pairs if figure is not None}


# Accuracy in %, from the ZeSTE poster (LDK 2021).
WHOLE_SETS = {
    "averaged vectors": _by_corpus(26.1, 26.7, 53.5, 60.0, 51.8, 36.2),
    "vector neighbourhood": _by_corpus(40.2, 63.9, 36.7, 32.8, 49.9, 43.4),
    "entailment": _by_corpus(71.0, 64.0, 45.8, 61.8, 52.0, 49.3),
    "ZeSTE": _by_corpus(94.0, 72.0, 63.0, 80.9, 60.3, 58.4) | {"afp_fra": 78.2},
    "supervised": _by_corpus(96.4, 95.5, 88.5, None, 72.6, 58.4),
}
TEST_SETS = {
    "ZeSTE": _by_corpus(80.6, 71.0, 61.6, 73.8),
    "ZeSTE + encoder": _by_corpus(94.3, 84.2, 70.1, 83.0),
}

# V-measure, embedding coherence and NPMI, from Table 1 of the CSTM paper (K-CAP 2021).
TOPICS: dict[str, dict[str, tuple[float | None, ...]]] = {
    "bbc": {
        "CSTM": (0.789, 0.382, -0.139),
        "K-Means": (0.662, 0.346, 0.105),
        "LDA": (0.729, 0.359, 0.122),
        "NMF": (0.172, 0.371, 0.0225),
    },
    "agnews": {
        "CSTM": (0.2506, 0.387, -0.0539),
        "K-Means": (0.171, 0.225, 0.027),
        "LDA": (0.542, 0.214, 0.001),
        "NMF": (0.095, 0.306, -0.0017),
    },
    "20ng": {
        "CSTM": (0.403, 0.303, -0.055),
        "K-Means": (0.433, 0.246, 0.127),
        "LDA": (0.403, 0.353, 0.031),
        "NMF": (0.274, 0.281, 0.092),
    },
    "afp": {
        "CSTM": (0.431, 0.296, -0.0459),
        "K-Means": (0.444, 0.329, None),
        "LDA": (0.397, 0.322, 0.075),
        "NMF": (0.409, 0.308, 0.127),
    },
}
