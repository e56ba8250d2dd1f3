"""The probability that a word is a verb, from the labels and roots that it shares with others."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ROUND_COUNT = 4
LABEL_PRIOR_COUNT = 4
ROOT_PRIOR_COUNT = 0.5
"""The number of undecided votes that a label and a root start with."""
VOTE_WEIGHT = 1.5
"""The weight of the corpus's evidence, relative to that of a label's usual meaning."""
MIN_VERB_LABEL_PROBABILITY = 0.85
MIN_DECIDING_VOTE = 0.55
MAX_PROBABILITY = 0.99
"""No one label or root is surer than this, so that the others can outweigh it."""


class WordType(NamedTuple):
    """The words that share a root's gloss, their labels, and what their part of speech says."""

    root: str
    labels: tuple[str, ...]
    is_verb: bool | None
    """None if they have no usable part of speech."""


class VerbEstimates(NamedTuple):
    probabilities: NDArray[np.float64]
    """By word type."""
    verb_labels: set[str]
    non_verb_labels: set[str]
    """The labels that alone make a word a verb, and those that alone make it none."""


def estimate_verbs(
    words: Sequence[WordType], get_label_prior: Callable[[str], float]
) -> VerbEstimates:
    """Add the log odds of the root and the labels of each word, and re-estimate those in rounds.

    A root is judged by the labels of its other words, and a label by the rest of its words, so that
    neither is evidence for itself. A word with no labels has the label "".
    """
    label_entries = [
        (index, label) for index, word in enumerate(words) for label in word.labels or [""]
    ]
    labels, label_indices = np.unique([label for _, label in label_entries], return_inverse=True)
    word_indices = np.array([index for index, _ in label_entries])
    _, root_indices = np.unique([word.root for word in words], return_inverse=True)
    label_counts, root_counts = np.bincount(label_indices), np.bincount(root_indices)
    known = np.array([word.is_verb for word in words], dtype=float)
    label_scores = prior_scores = _logit(np.array(list(map(get_label_prior, labels.tolist()))))
    for _ in range(ROUND_COUNT):
        entry_scores = label_scores[label_indices]
        scores = np.bincount(word_indices, entry_scores)
        root_votes = _get_probabilities(scores, known)
        other_votes = np.bincount(root_indices, root_votes)[root_indices] - root_votes
        scores += _score_votes(other_votes, root_counts[root_indices] - 1, ROOT_PRIOR_COUNT)
        label_votes = _get_probabilities(scores[word_indices] - entry_scores, known[word_indices])
        label_scores = prior_scores + _score_votes(
            np.bincount(label_indices, label_votes), label_counts, LABEL_PRIOR_COUNT
        )
    label_probabilities = 1 / (1 + np.exp(-label_scores))
    is_selected = np.zeros(len(words), dtype=bool)
    verb_labels = set()
    for index in np.argsort(-label_scores, kind="stable").tolist():
        # A label must be right where it decides: on the words that no surer label has selected.
        is_decided = (label_indices == index) & ~is_selected[word_indices]
        is_precise = is_decided.any() and label_votes[is_decided].mean() >= MIN_DECIDING_VOTE
        is_usual = prior_scores[index] >= _logit(np.array(MIN_VERB_LABEL_PROBABILITY))
        if label_probabilities[index] >= MIN_VERB_LABEL_PROBABILITY and (is_precise or is_usual):
            verb_labels.add(str(labels[index]))
            is_selected[word_indices[is_decided]] = True
    non_verb_labels = set(labels[label_probabilities <= 1 - MIN_VERB_LABEL_PROBABILITY].tolist())
    return VerbEstimates(
        _get_probabilities(scores, known), verb_labels - {""}, non_verb_labels - {""}
    )


def _score_votes(
    vote_sums: NDArray[np.float64], vote_counts: NDArray[np.intp], prior_count: float
) -> NDArray[np.float64]:
    return VOTE_WEIGHT * _logit((vote_sums + prior_count / 2) / (vote_counts + prior_count))


def _get_probabilities(
    scores: NDArray[np.float64], known: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Return `known` where it is not NaN, and elsewhere the probability with log odds `scores`."""
    return np.where(np.isnan(known), 1 / (1 + np.exp(-scores)), known)


def _logit(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    clipped = np.clip(probabilities, 1 - MAX_PROBABILITY, MAX_PROBABILITY)
    return np.asarray(np.log(clipped / (1 - clipped)))
