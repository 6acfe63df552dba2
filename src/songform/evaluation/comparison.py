"""Two analyzers on the same songs: how far apart they are, and whether chance could explain it."""

from collections.abc import Collection

from songform.evaluation.measures import precision_recall
from songform.evaluation.scores import Report, Scores
from songform.evaluation.significance import randomisation_test


def compare(first: Report, second: Report, *, kinds: Collection[str], seed: int = 0) -> Scores:
    """Both reports' main figures for these kinds of model, each pair with its difference and p-value."""
    pairs = {}
    if "structure" in kinds and first.border_songs:
        pairs["border_f1"] = first.border_counts, second.border_counts
    if "structure" in kinds and first.gives_labels and second.gives_labels:
        pairs["label_accuracy"] = first.label_counts, second.label_counts
    if "genre" in kinds and first.genre_songs:
        pairs["genre_top1"] = first.genre_counts, second.genre_counts

    figures = {}
    for name, pair in pairs.items():
        model, against = (precision_recall(*counts.sum(axis=0).tolist())["f1"] for counts in pair)
        figures[name] = {
            "model": model,
            "against": against,
            "difference": round(model - against, 1),
            "p_value": randomisation_test(*pair, seed=seed),
        }
    return figures
