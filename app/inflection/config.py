"""Every hyperparameter of the inflection models, grouped by component.

The server reads this module to estimate training times, so it must not import torch.
"""

from dataclasses import dataclass, replace

from app.inflection.interface import TrainingEffort

# Inputs and decoding, for all models

MAX_WORD_LENGTH = 120
"""Maximum characters in a stem or form. Longer ones are neither trained on nor inflected."""
MIN_LOG_PROBABILITY = -1e4
"""Floor of a form's score. It keeps the score finite for a query that has no valid stem."""
INFERENCE_BATCH_SIZE = 512
BEAM_WIDTH = 4
BEAM_PRUNING_MARGIN = 3.5
"""A hypothesis is pruned when its log probability is this far below its query's best."""

# Neighbor index

NEIGHBOR_PAIRS_PER_FORM = 2
"""Pairs of forms sampled per training form to fit the tag weights."""
NEIGHBOR_MAX_PAIR_COUNT = 4000
NEIGHBOR_PRIOR_PRECISION = 4.0
NEIGHBOR_MIN_TAG_WEIGHT = 0.1

# Stem selection

STEM_INVERSE_TEMPERATURE = 2.0
"""Rate at which a known form's vote decays with its distance from the queried cell."""
STEM_MIN_VOTE_RATIO = 0.15
"""A stem is dropped when its vote is below this fraction of the best stem's."""
STEM_REFERENCE_LEXEME_COUNT = 12
"""Multi-stem lexemes per class that vote on whether a cell needs a stem from the dictionary."""

# Character n-gram models


@dataclass(frozen=True, slots=True)
class NgramConfig:
    context_length: int
    smoothing: float
    """Multiplies the backoff weight. 1 gives standard Witten-Bell smoothing."""
    base_probability: float = 0.01
    """Probability of any character before counts apply. A backoff model overrides it."""
    boundary_symbol: str = "\n"


LANGUAGE_NGRAM_CONFIG = NgramConfig(context_length=3, smoothing=1.5)
"""For the words or the affix patterns of a whole language."""
LEXEME_NGRAM_CONFIG = replace(LANGUAGE_NGRAM_CONFIG, smoothing=3.0)
"""For the few forms of one lexeme, with the language's model as the backoff."""

# Transducer: ensemble size and training length


@dataclass(frozen=True, slots=True)
class TransducerConfig:
    member_count: int
    step_count: int
    """Training steps per member."""
    reinflection_member_count: int = 0
    """Members that edit known forms instead of stems, if there are enough reinflection examples."""

    @property
    def estimated_seconds(self) -> float:
        return self.step_count * 0.008 * max(1, self.member_count * 0.65)


def build_transducer_config(effort: TrainingEffort, example_count: int) -> TransducerConfig:
    step_count = min(60 + 2 * example_count, 650 + example_count // 3)
    if effort is TrainingEffort.QUICK:
        return TransducerConfig(
            member_count=2, step_count=min(step_count, 2500), reinflection_member_count=1
        )
    return TransducerConfig(
        member_count=4 if example_count < 100 else 6,
        step_count=min(step_count, 4000),
        reinflection_member_count=2,
    )


# Transducer: alignment

GAP_PENALTIES = 0.9, 1.1, 2.1
"""Candidate costs of opening a run of copied characters, each of which scores 1. A run pays off
from a length of one, two or three. Discontinuous consonantal roots need the first value."""
ALIGNMENT_MAX_SAMPLE_SIZE = 1000
"""Maximum pairs of stem and form used to select the gap penalty."""
COPY_RUN_LOG_COST = 2.0
"""Cost, in log probability, of encoding where a copied run starts and ends."""
CITATION_SUFFIX_MIN_STEM_COUNT = 5
"""Minimum stems that must share an ending for it to count as a citation-form suffix."""

# Transducer: reinflection

REINFLECTION_MIN_USABLE_FRACTION = 0.5
"""Minimum fraction of the examples whose lexeme has another form."""
REINFLECTION_EXAMPLES_PER_FORM = 6
REINFLECTION_MIN_EXAMPLE_COUNT = 100
REINFLECTION_MAX_EXAMPLE_COUNT = 12_000
REINFLECTION_SOURCE_COUNT = 3
"""Known forms from which a cell is predicted."""
REINFLECTION_SKIP_PROBABILITY = 0.5
"""Reinflection is skipped when the stem gives a single candidate above this probability."""
REINFLECTION_MIXTURE_WEIGHT = 0.5
"""Weight of the reinflected candidates. The stem's candidates get the remainder."""

# Transducer: network

CHARACTER_EMBEDDING_SIZE = 32
TAG_EMBEDDING_SIZE = 64
ENCODER_HIDDEN_SIZE = 32
"""Per direction."""
DECODER_HIDDEN_SIZE = 128
DECODER_OUTPUT_SCALE = 0.5
"""Multiplies the layer-normalized decoder states."""
ATTENTION_SCALE = 0.25
"""Multiplies the dot products of the tag gates and of the pointer."""
INPUT_DROPOUT = 0.25
STATE_DROPOUT = 0.4
INVERSE_TEMPERATURE = 1.4
"""Multiplies the logits at inference, to offset the flattening that label smoothing causes."""

# Transducer: training

TRAINING_BATCH_SIZE = 32
BATCH_LENGTH_JITTER = 4
"""Range of the noise added to script lengths before they are sorted into batches."""
LEARNING_RATE = 0.02
WARMUP_FRACTION = 0.15
WEIGHT_DECAY = 0.25
LABEL_SMOOTHING = 0.15
LOSS_DIVISOR = 8
"""Divides the mean loss per script, which sets how often `MAX_GRADIENT_NORM` clips."""
MAX_GRADIENT_NORM = 1.0
SUBSTITUTION_RATE = 0.12
"""Fraction of copied characters that are replaced at random, so that any stem can be copied."""
EDGE_SUBSTITUTION_RATE = 0.02
"""The same at the edges of a copied run. It is lower because they condition affix allomorphy."""
SUBSTITUTES_PER_UNKNOWN_SYMBOL = 100
"""One substitute in about this many is the unknown symbol."""
LEXEME_DROPOUT = 0.4
"""Fraction of examples presented without their lexeme embedding, as an unseen lexeme is."""

# Transducer: inference and reranking

INFERENCE_THREAD_COUNT = 2
SCORING_BATCH_SIZE = 128
RERANK_CANDIDATE_COUNT = 4
RERANK_MIN_PROBABILITY_RATIO = 0.04
"""A candidate is dropped unless it has more than this fraction of the best one's probability."""
RERANK_WEIGHTS = {
    "beam_score": 0.8,
    "stem_score": 0.2,
    "reinflection_score": 0.15,
    "language_log_probability": 0.11,
    "length": 0.12,
    "lexeme_log_ratio": 0.08,
    "affix_log_probability": -0.11,
    "is_form_of_other_cell": -1.7,
    "has_affixes_of_other_cell": -1.1,
}
"""Keyed by the fields of `EnsembleScores` and `RerankFeatures`."""

# Transformer

VALIDATION_FRACTION = 0.1
"""Fraction of the examples held out to select the best checkpoint."""
MIN_VALIDATION_SIZE = 10
"""Below this size nothing is held out, and the last checkpoint is used."""
MAX_VALIDATION_SIZE = 1000


@dataclass(frozen=True, slots=True)
class TransformerConfig:
    """The defaults are those of Wu, Cotterell and Hulden (2021), which the Nen paper uses."""

    layer_count: int = 4
    embedding_size: int = 256
    feedforward_size: int = 1024
    head_count: int = 4
    dropout: float = 0.3
    label_smoothing: float = 0.1
    learning_rate: float = 0.001
    adam_betas: tuple[float, float] = 0.9, 0.98
    warmup_steps: int = 4000
    batch_size: int = 400
    step_count: int = 20_000
    checkpoint_count: int = 50
    """Number of evenly spaced steps at which the weights are validated and saved."""
    thread_count: int = 2
    """Use 1 for a small network: on a busy machine, its threads wait for each other every step."""

    @property
    def estimated_seconds(self) -> float:
        operations_per_thread = (
            self.layer_count
            * self.embedding_size
            * self.feedforward_size
            * self.batch_size
            / self.thread_count
        )
        return self.step_count * (0.01 * self.layer_count + operations_per_thread * 2.3e-8)


def build_transformer_config(effort: TrainingEffort, example_count: int) -> TransformerConfig:
    """Return the published configuration, or the small one for `TrainingEffort.QUICK`."""
    if effort is TrainingEffort.QUICK:
        return build_small_transformer_config(effort, example_count)
    return TransformerConfig()


def build_small_transformer_config(effort: TrainingEffort, example_count: int) -> TransformerConfig:
    if effort is TrainingEffort.QUICK:
        step_count = min(100 + 2 * example_count, 600)
        return TransformerConfig(
            layer_count=2,
            embedding_size=64,
            feedforward_size=128,
            dropout=0.1,
            learning_rate=0.005,
            warmup_steps=step_count // 10,
            batch_size=32,
            step_count=step_count,
            checkpoint_count=1,
            thread_count=1,
        )
    step_count = min(100 + 5 * example_count, 2500)
    return TransformerConfig(
        layer_count=2,
        embedding_size=128,
        feedforward_size=512,
        dropout=0.2,
        learning_rate=0.002,
        warmup_steps=step_count // 10,
        batch_size=64,
        step_count=step_count,
        checkpoint_count=10,
        thread_count=1,
    )


# Cross-validation

FOLD_COUNT = 4
LEXEME_FOLD_COUNT = 2
"""How many of the `FOLD_COUNT` lexeme folds are evaluated. The others would only add time."""

# Calibration

MIN_CALIBRATION_EXAMPLE_COUNT = 30
CALIBRATION_PRIOR_WEIGHTS = {
    "intercept": -1.8,
    "log_odds": 1.15,
    "log_margin": 0.15,
    "log_lexeme_count": 0.55,
    "log_cell_count": -0.1,
    "is_unseen_cell": 0.45,
    "has_unseen_tag": -0.9,
    "log_unseen_pair_count": -0.05,
    "log_length": 0.55,
}
"""Weights that are typical across languages, keyed by the fields of `ConfidenceFeatures`."""
CALIBRATION_PRIOR_PRECISION = dict.fromkeys(CALIBRATION_PRIOR_WEIGHTS, 4.0) | {"intercept": 1.0}
CONFIDENCE_CLIP_PROBABILITY = 1e-3
"""A model's probability is clipped to this distance from 0 and 1 before taking its log odds."""
CONFIDENCE_MARGIN_SMOOTHING = 0.02
"""Added to the ratio of the second probability to the first, which bounds `log_margin`."""
FULL_DATA_LOG_ODDS_OFFSET = 0.1
"""Added to the fitted intercept. At equal confidence, a model trained on all the examples is
correct more often than a model trained on one fold."""
RELIABILITY_BIN_COUNT = 5

# Coverage intervals

SHIFT_VARIANCE = 0.05
"""Variance of the calibrated log odds due to held-out forms differing from unattested ones."""
TRIAL_VARIANCE = 6.0
"""Variance of the calibrated log odds given one held-out prediction. It shrinks as 1/n."""
PRIOR_TRIAL_COUNT = 5
"""Pseudocount of held-out predictions, which bounds the variance of an uncalibrated model."""
