"""The split of a study's data into training, dev, calibration and test sets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from app.coverage.attestation import ParadigmKey
from app.errors import UserError
from app.grammar.scheme.cells import Cell
from app.inflection.features import build_query
from app.inflection.interface import InflectionExample, InflectionQuery
from app.study.dataset import CorpusForm, StudyDataset
from app.study.results import SamplingStrategy, StudyOptions

PAPER_FORM_COUNT = 2282
PAPER_DEV_SIZE = 282
TRAINING_SIZE_STEP = 100
MAX_TRAINING_SIZE = 2000
MIN_TRAINING_SIZE = 30
HELD_OUT_STRIDE = 6
TEST_CELL_SAMPLE_SIZE = 1500


class EvaluationItem(NamedTuple):
    verb_class: str
    cell: Cell
    query: InflectionQuery
    gold_forms: frozenset[str] = frozenset()
    """Empty if the correct form is unknown."""


@dataclass(frozen=True, slots=True)
class EvaluationSet:
    """The paradigm cells on which one class is tested."""

    items: Sequence[EvaluationItem]
    verbs: Sequence[str]
    has_gold_forms: bool
    is_sole_verb: bool
    """Whether no verb can be held out, so the tested verb is trained on, as the paper's copula is.
    """


@dataclass(frozen=True, slots=True)
class StudyDesign:
    training_forms: Sequence[CorpusForm]
    """Each model is trained on a prefix of this list, of a length in `training_sizes`."""
    training_sizes: Sequence[int]
    lemma_examples: Sequence[InflectionExample]
    """One example per held-out verb, which maps its lemma to itself."""
    dev_items: Sequence[EvaluationItem]
    test_sets: dict[str, EvaluationSet]
    calibration_items: Sequence[EvaluationItem]
    """The attested cells of the held-out verbs, which calibrate the estimated coverage."""


def compute_dev_size(form_count: int) -> int:
    """Return the paper's dev size of 282, scaled down in proportion for a smaller corpus.

    >>> compute_dev_size(9000), compute_dev_size(2282), compute_dev_size(500)
    (282, 282, 62)
    """
    return min(PAPER_DEV_SIZE, round(form_count * PAPER_DEV_SIZE / PAPER_FORM_COUNT))


def build_study_design(dataset: StudyDataset, options: StudyOptions) -> StudyDesign:
    """Split `dataset`. Raise `UserError` with fewer than `MIN_TRAINING_SIZE` training forms."""
    rng = Random(options.seed)
    test_sets = {
        class_name: _build_test_set(dataset, class_name, rng)
        for class_name in dataset.paradigm_keys_by_class
    }
    held_out_lemmas = {
        item.query.lexeme: item.query.lemma
        for test_set in test_sets.values()
        if not test_set.is_sole_verb
        for item in test_set.items
    }
    forms = rng.sample(dataset.corpus_forms, len(dataset.corpus_forms))
    ranked_forms = sorted(
        (form for form in forms if form.key.lexeme not in held_out_lemmas),
        key=lambda form: -form.token_count,
    )
    training_size = len(ranked_forms) - compute_dev_size(len(forms))
    if training_size < MIN_TRAINING_SIZE:
        raise UserError(
            f"The study needs at least {MIN_TRAINING_SIZE} distinct verb forms to train on, "
            f"besides those that test it, and the texts leave {max(training_size, 0)}. "
            "Add more glossed texts."
        )
    training_forms = ranked_forms[:training_size]
    if options.sampling is SamplingStrategy.RANDOM:
        rng.shuffle(training_forms)
    max_size = min(training_size, MAX_TRAINING_SIZE)
    training_sizes = range(TRAINING_SIZE_STEP, max_size + 1, TRAINING_SIZE_STEP)
    return StudyDesign(
        training_forms=training_forms,
        training_sizes=training_sizes or [training_size],
        # The lexeme is empty, or the model would treat the lemma as an inflected form of the verb.
        lemma_examples=[
            InflectionExample(InflectionQuery("", lemma, ("lemma",)), lemma)
            for lemma in held_out_lemmas.values()
        ],
        dev_items=_build_evaluation_items(dataset, ranked_forms[training_size:]),
        test_sets=test_sets,
        calibration_items=_build_evaluation_items(
            dataset, (form for form in forms if form.key.lexeme in held_out_lemmas)
        ),
    )


def _build_test_set(dataset: StudyDataset, class_name: str, rng: Random) -> EvaluationSet:
    """Use the class's reference paradigms if it has any, or else sample cells of held-out verbs."""
    space, class_keys = dataset.spaces[class_name], dataset.paradigm_keys_by_class[class_name]
    if references := [
        reference for reference in dataset.references if reference.space.name == class_name
    ]:
        items = [
            EvaluationItem(
                class_name,
                cell,
                build_query(lexeme, space, cell),
                frozenset(form.form for form in forms),
            )
            for lexeme, _, paradigm in references
            for cell in space.cells
            if (forms := paradigm.forms.get(cell))
        ]
        verbs = [reference.lexeme.name for reference in references]
        if items:
            is_sole_verb = verbs == [key.lexeme for key in class_keys]
            return EvaluationSet(items, verbs, has_gold_forms=True, is_sole_verb=is_sole_verb)
    held_out = _select_held_out_paradigms(dataset, class_keys)
    cells = rng.sample(space.cells, min(len(space.cells), TEST_CELL_SAMPLE_SIZE))
    keys = rng.choices(held_out or class_keys[:1], k=len(cells))
    items = [
        EvaluationItem(class_name, cell, dataset.build_cell_query(key, cell))
        for cell, key in zip(cells, keys, strict=True)
    ]
    verbs = sorted({key.lexeme for key in keys})
    return EvaluationSet(items, verbs, has_gold_forms=False, is_sole_verb=not held_out)


def _select_held_out_paradigms(
    dataset: StudyDataset, class_keys: Sequence[ParadigmKey]
) -> Sequence[ParadigmKey]:
    """Select verbs evenly across the frequency ranks, except each class's most frequent one."""
    most_frequent_lexemes = {keys[0].lexeme for keys in dataset.paradigm_keys_by_class.values()}
    eligible = [key for key in class_keys if key.lexeme not in most_frequent_lexemes]
    return eligible[HELD_OUT_STRIDE // 2 :: HELD_OUT_STRIDE] or eligible[-1:]


def _build_evaluation_items(
    dataset: StudyDataset, forms: Iterable[CorpusForm]
) -> list[EvaluationItem]:
    gold_forms = defaultdict(set)
    for form in forms:
        gold_forms[form.key, form.cell].add(form.example.form)
    return [
        EvaluationItem(
            key.verb_class, cell, dataset.build_cell_query(key, cell), frozenset(cell_forms)
        )
        for (key, cell), cell_forms in gold_forms.items()
    ]
