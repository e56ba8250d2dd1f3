"""Builds the projects of a format fixture, which together use every field of every event type."""

from app.corpus.models import Morph, Text, Unit, Word
from app.events.anchors import AnchorResolver
from app.events.elicitation import CoverageRecord, SheetCreatedEvent
from app.events.lexemes import WordExclusionEvent
from app.events.log import append_event, load_event_log, set_event_undone
from app.events.settings import ModelChoiceEvent, StudyRequestEvent
from app.events.suggestions import RejectionEvent
from app.formats.elan.writer import write_elan
from app.grammar.lexicon.operations import (
    MarkImpossibleOperation,
    MergeLexemeOperation,
    RenameLexemeOperation,
    SplitLexemeOperation,
    UpdateLexemeOperation,
)
from app.grammar.scheme.components import WordCondition
from app.grammar.scheme.operations.dimension_merge import MergeDimensionsOperation
from app.grammar.scheme.operations.dimensions import (
    DimensionValueRow,
    EditDimensionOperation,
    RemoveDimensionOperation,
)
from app.grammar.scheme.operations.lists import build_add_operation
from app.grammar.scheme.operations.verb_classes import (
    AllowRegionOperation,
    EditClassOperation,
    RemoveClassOperation,
    SetDefaultValueOperation,
)
from app.inflection.interface import TrainingEffort
from app.services.editing.corrections import correct_tokens, correct_words, get_word_at
from app.services.editing.lexemes import edit_lexeme
from app.services.editing.questions import answer_question, list_open_questions
from app.services.editing.redrafting import apply_redraft
from app.services.editing.review import dismiss_orphaned_event, list_orphaned_events
from app.services.editing.scheme_changes import SchemeChangeRequest, save_scheme_change
from app.services.elicitation import ranking, sheets
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.elicitation.candidates import CandidateScope
from app.services.elicitation.grammar_questions import list_grammar_items
from app.services.imports.text_commands import move_text
from app.services.models.study import STUDY_JOB, request_study
from app.services.queries.examples import TokenPosition
from app.state.corrections import assign_cell
from app.state.snapshot import get_snapshot
from app.study.results import SamplingStrategy, StudyOptions
from tests.support import labeled_corpus, toy
from tests.support.editing_actions import answer_cell, submit_dimension_form
from tests.support.synthetic_corpora import PERSONS, VERBS, expand_template

FULL_SCHEME = """
words:
  {categories: [verb], unreliable_categories: ["?"], labels: [PST], glosses: [go], without: [ERG]}
spelling: {read_as: {PRET: PST}, not_agreement: [D], clitic_verbs: [AUX]}
dimensions:
  subject: {values: [1SG, 2SG, 3SG], roles: [S, prefix]}
  tam: {values: [PST, FUT, IMP, INF], long_names: {PST: past}}
  polarity: {values: [AFF, NEG]}
classes:
  plain:
    dimensions: [subject, tam, polarity]
    absent: {polarity: AFF}
    joins: [{dimension: subject, values: [2SG, 3SG], name: non-first, when: {tam: [FUT]}}]
    parts: [{when: {tam: [INF]}, crossed_with: [polarity]}]
    exclude: [{tam: [IMP], subject: [1SG, 3SG]}]
    doubtful: [{tam: [IMP], polarity: [NEG]}]
  song:
    dimensions: [subject, tam]
    values: {tam: [PST, FUT]}
    when: {labels: [FUT], without: [NEG], slot: suffix, categories: [verb], lexemes: [sing]}
    lexemes: [sing]
    closed: true
rules:
  - {labels: [PROH], without: [PST], slot: suffix, categories: [verb], lexemes: [go],
     gives: {tam: IMP, polarity: NEG}}
labels: {derivation: [CAUS], outer: [FOC], inflection_class: [MID], ignored: [TH]}
set_aside:
  - {labels: [NMLZ], without: [PST], slot: suffix, categories: [verb], lexemes: [eat],
     reason: It is a noun.}
lexemes:
  go: {roots: [go], citation: kinko}
"""
AMENDMENTS = (
    EditDimensionOperation(
        name="voice",
        values=(DimensionValueRow(name="ACT", long_name="active"), DimensionValueRow(name="PASS")),
        place=2,
        classes=("plain",),
        absent="ACT",
    ),
    EditDimensionOperation(
        was="subject",
        name="person",
        values=(DimensionValueRow(was="1SG", name="1SG", long_name="speaker"),),
        roles=("S", "prefix"),
    ),
    EditDimensionOperation(
        was="polarity", name="polarity", values=(DimensionValueRow(was="AFF", name="POS"),)
    ),
    MergeDimensionsOperation(first="polarity", second="voice"),
    EditDimensionOperation(name="mood", values=(DimensionValueRow(name="IRR"),), classes=("song",)),
    SetDefaultValueOperation(verb_class="song", dimension="mood", value="REAL"),
    EditClassOperation(
        was="song",
        name="chant",
        values={"person": ("1SG", "2SG", "3SG"), "tam": ("PST", "FUT"), "mood": ("IRR", "REAL")},
        absent={"mood": "REAL"},
        when=WordCondition(lexemes=("sing",)),
        lexemes=("sing",),
        closed=True,
        place=0,
    ),
    RemoveDimensionOperation(name="mood"),
    EditClassOperation(name="unused", values={"tam": ("INF",)}, closed=True),
    RemoveClassOperation(name="unused"),
    AllowRegionOperation(verb_class="plain", region={"tam": ("IMP",), "person": ("3SG",)}),
    build_add_operation(("classes", "plain", "exclude"), {"tam": ("IMP",), "person": ("1SG",)}),
)
ANSWER_NOTATIONS = ("namolta", "kimolta, kimolte", "+", "+yomolmu", "*", "*molna", "?")


def populate_edited_project(project):
    """Use every scheme amendment, lexeme edit and answer notation in the empty `project`.

    Corrections and sheets precede the amendments, so replay must follow the renamed cells.
    """
    toy.populate_project(project)
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(yaml=FULL_SCHEME))
    _add_corrections(project)
    _add_sheets(project)
    for amendment in AMENDMENTS:
        save_scheme_change(get_snapshot(project), SchemeChangeRequest(amendment=amendment))
    for edit in (
        MergeLexemeOperation(lexeme="run", into="go"),
        MergeLexemeOperation(lexeme="sit", into="go"),
        SplitLexemeOperation(lexeme="go", roots=(("run", "fal"),), name="hurry"),
        RenameLexemeOperation(lexeme="eat", name="dine"),
        UpdateLexemeOperation(
            lexeme="see", citation="tepko", stems=("tep", "tip"), classes=("plain",)
        ),
        MarkImpossibleOperation(lexeme="see", verb_class="plain", region={"tam": ("IMP",)}),
    ):
        edit_lexeme(get_snapshot(project), edit)
    _add_orphaned_events(project)
    move_text(project, "song.eaf", 1)
    append_event(project, ModelChoiceEvent(name="small-transformer", seed=5))


def populate_drafted_project(project):
    """Answer each kind of draft question in the empty `project`, and run a study on it."""
    toy.upload_files(project, {"verbs.eaf": _build_ambiguous_text()})
    for key_prefix, answer_index in (
        ("merge fly", 0),
        ("merge give", 1),
        ("rare merges", 0),
        ("label ZZ", 0),
        ("rare labels", 0),
        ("label YY", 1),
        ("doubt ", 1),
        ("doubts ", 0),
    ):
        questions = list_open_questions(get_snapshot(project))
        question = next(q for q in questions if q.key.startswith(key_prefix))
        answer_question(get_snapshot(project), question.key, question.answers[answer_index].text)
    unused_options = StudyOptions(model="small-transformer", effort=TrainingEffort.FULL)
    append_event(project, StudyRequestEvent(options=unused_options))
    options = StudyOptions(verbs=("go",), sampling=SamplingStrategy.RANDOM, seed=3)
    request_study(get_snapshot(project), options)
    toy.run_jobs(project, [STUDY_JOB])


def populate_labeled_project(project):
    """Change labels in the empty `project` after an answer, and again after a scheme edit."""
    labeled_corpus.populate_project(project)
    answer_cell(project, "sing", "verb", "actor=1SG;tam=ZPT", "nadomda")
    labeled_corpus.set_label(project, "ZPT", same_as="PST")
    submit_dimension_form(project, "tam", name="tense")
    labeled_corpus.set_label(project, "KQ", kind="derivation")
    apply_redraft(get_snapshot(project))


def _add_corrections(project):
    position = TokenPosition("story.eaf", 0, 1)
    word = get_word_at(get_snapshot(project), position)
    reassigned_word = assign_cell(word, "go", "plain", "subject=1SG;tam=FUT;polarity=AFF")
    correct_tokens(get_snapshot(project), {position: reassigned_word}, "Put one token in a cell")
    adverb = get_word_at(get_snapshot(project), TokenPosition("story.eaf", 0, 0))
    morphs = (Morph("wabo", "now", "adverb", "wabo2"),)
    annotated_word = Word("wabo", morphs, "now", "adverb", "wabo", "ADV", 2)
    correct_words(get_snapshot(project), {adverb: annotated_word}, "Glossed wabo as now")
    append_event(
        project, WordExclusionEvent(words=(toy.build_verb("eat", "2SG", "PST"),), are_verbs=False)
    )
    snapshot = get_snapshot(project)
    token = AnchorResolver(
        snapshot.analysis.imported_corpus.build_corpus(snapshot.event_log)
    ).create_anchor("song.eaf", 1, 0)
    append_event(project, RejectionEvent(word="wabo", token=token))


def _add_sheets(project):
    snapshot = get_snapshot(project)
    key = snapshot.find_paradigm_keys("eat")[0]
    cells = [
        cell
        for cell in snapshot.get_possible_cells(key)
        if cell not in snapshot.known_paradigms[key].forms
    ]
    # The predictions and the coverage are hard-coded, so that the project needs no trained model.
    items = [
        ranking.build_item(snapshot, (key, cell), "No verb has this cell", None).model_copy(
            update={"guess": "namolmu", "probability": 0.25}
        )
        for cell in cells[: len(ANSWER_NOTATIONS) + 1]
    ]
    items += list_grammar_items(snapshot, CandidateScope("", ""))
    coverage = {"plain": CoverageRecord(known=11, model_coverage=0.5)}
    append_event(project, SheetCreatedEvent(sheet=1, items=items, before=coverage))
    for number, notation in enumerate(ANSWER_NOTATIONS, 1):
        record_answer(
            get_snapshot(project),
            1,
            number,
            AnswerInput(notation, "AB", "2027-01-02", guess="namolmu"),
        )
    record_answer(get_snapshot(project), 1, 1, AnswerInput("namolte", "CD", note="Said slowly"))
    record_answer(get_snapshot(project), 1, 2, AnswerInput("kimolto", "CD"))
    record_answer(get_snapshot(project), 1, 2, AnswerInput("", "CD"))
    record_answer(get_snapshot(project), 1, len(items), AnswerInput("*"))
    discarded_sheet = sheets.add_cell_to_sheet(get_snapshot(project), None, key, cells[-1])
    sheets.discard_sheet(get_snapshot(project), discarded_sheet)


def _add_orphaned_events(project):
    """Orphan two corrections and an amendment, then dismiss all but one correction."""
    retained_units = ["see 3SG FUT", "go 3SG FUT", "go 1SG FUT", "go 2SG PST", "run 1SG PST"]
    toy.upload_files(
        project, {"short.eaf": toy.build_eaf(["see 2SG FUT", "see 2SG PST", *retained_units])}
    )
    for unit_index in (0, 1):
        position = TokenPosition("short.eaf", unit_index, 1)
        word = get_word_at(get_snapshot(project), position)._replace(form="kitép")
        correct_tokens(get_snapshot(project), {position: word}, f"Respelt unit {unit_index + 1}")
    toy.upload_files(project, {"short.eaf": toy.build_eaf(retained_units)})
    amendment = EditClassOperation(name="temporary", values={"tam": ("INF",)}, closed=True)
    save_scheme_change(get_snapshot(project), SchemeChangeRequest(amendment=amendment))
    event_id = load_event_log(project).rows[-1].id
    save_scheme_change(
        get_snapshot(project), SchemeChangeRequest(amendment=RemoveClassOperation(name="temporary"))
    )
    set_event_undone(project, event_id, True)
    orphaned_events = list_orphaned_events(get_snapshot(project))
    assert len(orphaned_events) == 3, orphaned_events
    for orphaned_event in orphaned_events:
        if orphaned_event.summary != "Respelt unit 2":
            dismiss_orphaned_event(get_snapshot(project), orphaned_event.key)


def _build_ambiguous_text():
    """Return an ELAN file whose drafted scheme raises every kind of question."""
    counts = expand_template("{}-{}-{}", PERSONS, VERBS[:4], ["PST", "FUT", "PRS"])
    counts += expand_template("1SG-go-{}", [f"PST{number}" for number in range(1, 21)])
    counts += expand_template("{}-{}-IMP", ["2SG", "2PL"], VERBS[:4])
    counts += expand_template("{}-{}-PST", PERSONS, ["run", "fly"], morphs="a-lu-u", token_count=2)
    for stem in "kom", "pa":
        counts += expand_template("{}-give-PST", PERSONS, morphs=f"a-{stem}-u", token_count=2)
    for stem in "kam", "pim", "sur":
        counts += expand_template(f"1SG-{stem}{{}}-PST", "ab", morphs=f"a-{stem}-u", token_count=3)
    counts += expand_template("{}-{}-{}-PST", PERSONS[:3], VERBS[:4], ["ZZ", "YY", "XX"])
    counts += expand_template("1SG-{}-{}-PST", VERBS[:3], ["QA", "QB", "QC"])
    words = list(counts.elements())
    groups = [tuple(words[start : start + 8]) for start in range(0, len(words), 8)]
    units = tuple(Unit(group, " ".join(word.form for word in group)) for group in groups)
    return write_elan(Text("", units))
