"""Alignment of a form with its stem, as an edit script.

A character that an affix shares with the stem by coincidence must not be copied. The affix would
then have a different script for that stem than for the others, and be learned twice.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from random import Random

from app.inflection.config import (
    ALIGNMENT_MAX_SAMPLE_SIZE,
    CITATION_SUFFIX_MIN_STEM_COUNT,
    COPY_RUN_LOG_COST,
    GAP_PENALTIES,
)
from app.inflection.neural.transducer.edit_scripts import (
    COPY,
    SKIP,
    extract_affix_pattern,
    normalize_skip_order,
)
from app.inflection.ngram import CharacterNgramModel

type StemFormPairs = Sequence[tuple[str, str]]

_ALIGNMENT_CACHE_SIZE = 50_000


class StemAligner:
    """Aligns forms with stems, and never copies from a citation suffix that most forms drop.

    If infinitives end in `-ma`, the `m` of a past tense in `-mi` is thus inserted with the rest of
    `-mi`, as it is for every other stem.
    """

    def __init__(self, pairs: StemFormPairs) -> None:
        self._gap_penalty = select_gap_penalty(pairs)
        votes: Counter[str] = Counter()
        stems_by_suffix = defaultdict(set)
        for stem, form in pairs:
            stem_edits = [edit for edit in align_form(stem, form) if edit in (COPY, SKIP)]
            for index in range(1, len(stem)):
                votes[stem[index:]] += 1 if stem_edits[index] == SKIP else -1
                stems_by_suffix[stem[index:]].add(stem)
        self._citation_suffixes = {
            suffix
            for suffix in +votes
            if len(stems_by_suffix[suffix]) >= CITATION_SUFFIX_MIN_STEM_COUNT
        }

    def build_script(self, stem: str, form: str) -> str:
        suffix_start = next(
            (index for index in range(1, len(stem)) if stem[index:] in self._citation_suffixes),
            len(stem),
        )
        return normalize_skip_order(
            align_form(stem[:suffix_start], form, self._gap_penalty)
            + SKIP * (len(stem) - suffix_start)
        )


def select_gap_penalty(pairs: StemFormPairs) -> float:
    """Select the one of `GAP_PENALTIES` whose affix patterns have the best held-out likelihood."""
    sample = Random(0).sample(pairs, min(len(pairs), ALIGNMENT_MAX_SAMPLE_SIZE))

    def score_penalty(gap_penalty: float) -> float:
        patterns = [
            extract_affix_pattern(align_form(stem, form, gap_penalty)) for stem, form in sample
        ]
        halves = patterns[::2], patterns[1::2]
        log_likelihood = sum(
            sum(map(CharacterNgramModel(training).compute_log_probability, held_out))
            for training, held_out in (halves, halves[::-1])
        )
        return log_likelihood - COPY_RUN_LOG_COST * "".join(patterns).count(COPY)

    return max(GAP_PENALTIES, key=score_penalty)


@lru_cache(_ALIGNMENT_CACHE_SIZE)
def align_form(stem: str, form: str, gap_penalty: float = GAP_PENALTIES[0]) -> str:
    """Return the script that maximizes the copied characters minus `gap_penalty` per copied run.

    >>> align_form("kina", "takinu").replace(COPY, "=").replace(SKIP, "-")
    'ta===-u'
    """
    form_indices = defaultdict(list)
    for form_index, character in enumerate(form):
        form_indices[character].append(form_index)
    # `best[n]` is the best script whose last copy ends within `form[:n]`, as (score, script, stem
    # characters consumed, form characters produced). `runs` maps the end of each open run of
    # copies in `form` to its (score, script).
    best = [(0.0, "", 0, 0)] * (len(form) + 1)
    runs: dict[int, tuple[float, str]] = {}
    for stem_index, character in enumerate(stem):
        extended_runs = {}
        for form_index in form_indices[character]:
            score, script, stem_offset, form_offset = best[form_index]
            new_run = (
                score - gap_penalty,
                script + SKIP * (stem_index - stem_offset) + form[form_offset:form_index],
            )
            score, script = max(runs.get(form_index, new_run), new_run, key=lambda run: run[0])
            extended_runs[form_index + 1] = score + 1, script + COPY
        runs = extended_runs
        for end, (score, script) in runs.items():
            for index in range(end, len(best)):
                if best[index][0] >= score:
                    break
                best[index] = score, script, stem_index + 1, end
    _, script, stem_offset, form_offset = best[-1]
    return script + SKIP * (len(stem) - stem_offset) + form[form_offset:]
