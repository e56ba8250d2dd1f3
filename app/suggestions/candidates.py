"""Generation of a word's candidate analyses, with the features by which they are ranked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from heapq import nlargest
from itertools import batched
from math import log, log1p
from typing import NamedTuple

import numpy as np

from app.inflection.interface import InflectionModel
from app.inflection.ngram import CharacterNgramModel
from app.progress import ProgressCallback, ignore_progress
from app.suggestions.affix_classifier import AffixClassifier
from app.suggestions.segmenter import (
    SPELLING_NGRAM_CONFIG,
    StemSegmentation,
    StemSegmenter,
    segment_around_stem,
)
from app.suggestions.training_data import TrainingData, VerbParse

MAX_SEGMENTATION_COUNT = 4
MAX_PARSE_COUNT = 16
PRUNING_MARGIN = 12.0
"""A parse is pruned when its `pruning_score` is this far below the best candidate's."""
MIN_MODEL_SCORE = -15.0
"""Floor of `model_score`, because the model's scores of irregular forms are unreliable."""
MAX_WORD_LENGTH = 60
"""A longer word is not segmented, and is labeled a non-verb."""
WORD_BATCH_SIZE = 50


class FallbackLabel(Enum):
    """The label of a word for which no candidate parse is correct."""

    NON_VERB = auto()
    NEW_VERB = auto()
    OTHER_PARSE = auto()


class CandidateFeatures(NamedTuple):
    """A feature vector, or its weights. Scores are log probabilities."""

    spelling_score: float = 0
    """Of the word's spelling, under the non-verb model or the stem and affix models."""
    has_prior_gloss: float = 0
    """Whether this spelling has been glossed with this label."""
    log_prior_gloss_count: float = 0
    is_non_verb: float = 0
    is_new_verb: float = 0
    is_other_parse: float = 0
    affix_score: float = 0
    """Of the cell, given the affixes."""
    model_score: float = 0
    """Of the form, given the lexeme and cell."""
    lexeme_log_prior: float = 0
    cell_log_prior: float = 0
    is_new_class: float = 0
    """Whether the lexeme has never been seen in the class."""
    is_filled_cell: float = 0
    """Whether the lexeme has known forms in the cell, none of which is this form."""

    @property
    def pruning_score(self) -> float:
        """The log probability without `model_score`, which is expensive to compute."""
        return self.spelling_score + self.affix_score


class CandidateSet(NamedTuple):
    word: str
    features_by_label: dict[VerbParse | FallbackLabel, CandidateFeatures]
    new_stem: str
    """The most probable stem if the word is a new verb."""


class CandidateGenerator:
    def __init__(self, training_data: TrainingData, model: InflectionModel) -> None:
        self.training_data, self.model = training_data, model
        self._segmenter = StemSegmenter(training_data)
        self._affix_classifier = AffixClassifier(training_data)
        self._non_verb_model = CharacterNgramModel(
            training_data.non_verb_counts.keys(), SPELLING_NGRAM_CONFIG
        )
        self._filled_cells = set(training_data.cells_by_example.values())
        self._paradigm_keys = {key for key, _ in self._filled_cells}

    def generate_candidates(
        self, words: Sequence[str], progress: ProgressCallback = ignore_progress
    ) -> list[CandidateSet]:
        """Return one set per word. `words` must come from `TrainingData.normalize_spelling`."""
        candidate_sets: list[CandidateSet] = []
        for word_batch in batched(words, WORD_BATCH_SIZE, strict=False):
            progress(len(candidate_sets) / len(words))
            batch = list(map(self._build_candidate_set, word_batch))
            self._add_model_scores(batch)
            candidate_sets += batch
        return candidate_sets

    def generate_alternatives(self, stems_by_parse: Mapping[VerbParse, str]) -> list[CandidateSet]:
        """Return one set per parse: the parse itself, and other cells of the same lexeme."""
        batch = []
        for parse, stem in stems_by_parse.items():
            segmentation = segment_around_stem(parse.lexeme, stem, parse.form)
            parses = self._propose_parses(segmentation, 0, parse)
            batch.append(CandidateSet(parse.form, dict(parses.items()), ""))
        self._add_model_scores(batch)
        return batch

    def _add_model_scores(self, batch: Sequence[CandidateSet]) -> None:
        """Set `model_score` on every parse in `batch`, in place."""
        entries = [
            (candidates.features_by_label, label)
            for candidates in batch
            for label in candidates.features_by_label
            if isinstance(label, VerbParse)
        ]
        queries = [self.training_data.build_parse_query(parse) for _, parse in entries]
        scores = self.model.score_forms(queries, [parse.form for _, parse in entries])
        for (features_by_label, parse), score in zip(entries, scores, strict=True):
            features_by_label[parse] = features_by_label[parse]._replace(
                model_score=max(score, MIN_MODEL_SCORE)
            )

    def _build_candidate_set(self, word: str) -> CandidateSet:
        token_count = self.training_data.non_verb_counts[word]
        non_verb_features = CandidateFeatures(
            spelling_score=self._non_verb_model.compute_log_probability(word),
            has_prior_gloss=token_count > 0,
            log_prior_gloss_count=log1p(token_count),
            is_non_verb=1,
        )
        features_by_label: dict[VerbParse | FallbackLabel, CandidateFeatures] = {
            FallbackLabel.NON_VERB: non_verb_features
        }
        if not 0 < len(word) <= MAX_WORD_LENGTH:
            return CandidateSet(word, features_by_label, "")
        segmentations = self._segmenter.segment_word(word)
        new_stem_segmentation = max(
            (segmentation for segmentation in segmentations if not segmentation.lexeme),
            key=segmentations.__getitem__,
        )
        features_by_label[FallbackLabel.NEW_VERB] = CandidateFeatures(
            spelling_score=segmentations[new_stem_segmentation], is_new_verb=1
        )

        parses: dict[VerbParse, CandidateFeatures] = {}
        for segmentation in nlargest(
            MAX_SEGMENTATION_COUNT,
            (segmentation for segmentation in segmentations if segmentation.lexeme),
            segmentations.__getitem__,
        ):
            features_by_label.setdefault(
                FallbackLabel.OTHER_PARSE,
                CandidateFeatures(spelling_score=segmentations[segmentation], is_other_parse=1),
            )
            parses = self._propose_parses(segmentation, segmentations[segmentation]) | parses
        all_features = *features_by_label.values(), *parses.values()
        threshold = max(features.pruning_score for features in all_features) - PRUNING_MARGIN
        viable_parses = [
            (parse, features)
            for parse, features in parses.items()
            if features.pruning_score > threshold
        ]
        features_by_label.update(
            nlargest(MAX_PARSE_COUNT, viable_parses, lambda pair: pair[1].pruning_score)
        )

        # Earlier analyses of the same spelling are never pruned.
        prior_counts = self.training_data.parse_counts_by_spelling.get(word, Counter())
        for parse, token_count in prior_counts.items():
            if parse not in parses:
                stem = self.training_data.stems_by_parse.get(parse, "")
                segmentation = segment_around_stem(parse.lexeme, stem, parse.form)
                spelling_score = segmentations.get(
                    segmentation, self._segmenter.compute_log_probability(segmentation)
                )
                parses |= self._propose_parses(segmentation, spelling_score, parse)
            features_by_label[parse] = parses[parse]._replace(
                has_prior_gloss=1, log_prior_gloss_count=log1p(token_count)
            )
        return CandidateSet(word, features_by_label, new_stem_segmentation.stem)

    def _propose_parses(
        self,
        segmentation: StemSegmentation,
        spelling_score: float,
        required_parse: VerbParse | None = None,
    ) -> dict[VerbParse, CandidateFeatures]:
        """Return parses for the most probable cells, and for the cell of `required_parse`."""
        log_probabilities = self._affix_classifier.predict_log_probabilities(segmentation)
        cell_indices = np.argsort(-log_probabilities)[:MAX_PARSE_COUNT].tolist()
        if required_parse:
            cell_indices.append(
                self._affix_classifier.cell_indices[required_parse.verb_class, required_parse.cell]
            )
        features_by_parse = {}
        for cell_index in cell_indices:
            verb_class, cell = self._affix_classifier.cells[cell_index]
            parse = VerbParse(segmentation.lexeme, verb_class, cell, segmentation.full_form)
            features_by_parse[parse] = self._extract_features(
                parse, spelling_score, log_probabilities[cell_index], cell_index
            )
        return features_by_parse

    def _extract_features(
        self, parse: VerbParse, spelling_score: float, affix_score: float, cell_index: int
    ) -> CandidateFeatures:
        lexeme_form_count = self._segmenter.form_counts_by_lexeme[parse.lexeme]
        is_known_form = parse in self.training_data.stems_by_parse
        return CandidateFeatures(
            spelling_score=spelling_score,
            affix_score=affix_score,
            lexeme_log_prior=log(
                (lexeme_form_count + 1) / len(self.training_data.cells_by_example)
            ),
            cell_log_prior=self._affix_classifier.log_priors[cell_index],
            is_new_class=parse.paradigm_key not in self._paradigm_keys,
            is_filled_cell=parse.paradigm_cell in self._filled_cells and not is_known_form,
        )
