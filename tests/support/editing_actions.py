"""A user's edits, made through the services as the pages make them. Each returns its event id."""

from app.corpus.models import Word
from app.coverage.attestation import ParadigmKey
from app.events.log import load_event_log
from app.grammar.scheme.models import get_class_values
from app.grammar.scheme.operations.dimensions import DimensionValueRow, EditDimensionOperation
from app.grammar.scheme.operations.verb_classes import EditClassOperation
from app.services.editing.corrections import correct_tokens
from app.services.editing.lexemes import edit_lexeme
from app.services.editing.scheme_changes import SchemeChangeRequest, save_scheme_change
from app.services.elicitation.answers import AnswerInput, record_answer
from app.services.elicitation.sheets import add_cell_to_sheet
from app.state.corrections import assign_cell
from app.state.snapshot import get_snapshot


def get_last_event_id(project):
    return load_event_log(project).rows[-1].id


def get_scheme(project):
    return get_snapshot(project).analysis.scheme


def change_scheme(project, amendment=None, **request_fields):
    request = SchemeChangeRequest(amendment=amendment, **request_fields)
    save_scheme_change(get_snapshot(project), request)
    return get_last_event_id(project)


def submit_dimension_form(project, was, name=None, renames=None, long_names=None, order=None):
    """Submit the whole form of the dimension `was`, as its page does, with the given changes."""
    scheme = get_scheme(project)
    dimension = scheme.dimensions[was]
    rows = [
        DimensionValueRow(
            was=value if value in dimension.values else "",
            name=(renames or {}).get(value, value),
            long_name=(dimension.long_names | (long_names or {})).get(value, ""),
        )
        for value in order or dimension.values
    ]
    index = list(scheme.dimensions).index(was)
    form = EditDimensionOperation(
        was=was, name=name or was, values=rows, roles=dimension.roles, place=index
    )
    return change_scheme(project, form)


def submit_class_form(project, was, **changes):
    """Submit the whole form of the class `was`, as its page does, with the given changes."""
    scheme = get_scheme(project)
    verb_class = scheme.classes[was]
    fields = {name: getattr(verb_class, name) for name in ("absent", "when", "lexemes", "closed")}
    fields |= {"name": was, "values": get_class_values(scheme, verb_class)}
    return change_scheme(project, EditClassOperation(was=was, **fields | changes))


def change_lexeme(project, operation):
    edit_lexeme(get_snapshot(project), operation)
    return get_last_event_id(project)


def answer_cell(project, lexeme, verb_class, cell, form):
    """Put `cell` on a new sheet, which is the previous event, and answer it with `form`."""
    sheet = add_cell_to_sheet(get_snapshot(project), None, ParadigmKey(lexeme, verb_class), cell)
    record_answer(get_snapshot(project), sheet, 1, AnswerInput(form, "EF"))
    return get_last_event_id(project)


def place_token(project, position, lexeme, verb_class, cell, form):
    word = assign_cell(Word(form), lexeme, verb_class, cell)
    return correct_tokens(get_snapshot(project), {position: word}, f"Placed {form}")


def locate_form(project, form):
    """Return the lexeme, class and cell of each paradigm cell that shows `form`."""
    return [
        (*key, cell)
        for key, paradigm in get_snapshot(project).known_paradigms.items()
        for cell, known_forms in paradigm.forms.items()
        if any(known_form.form == form for known_form in known_forms)
    ]
