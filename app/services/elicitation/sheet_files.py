"""Export of a sheet as a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from app.elicitation.answers.notation import format_prediction
from app.elicitation.models import ElicitationItem, ItemAnswer
from app.elicitation.sheet_io.writer import SHEET_FILE_FORMATS, format_row_id, write_sheet_file
from app.errors import UserError
from app.formats.base import SourceFile
from app.services.elicitation.sheet_uploads import format_project_label, is_safe_to_overwrite
from app.services.elicitation.sheet_views import build_sheet_sections
from app.services.elicitation.sheets import create_sheet, discard_sheet
from app.services.queries.examples import InterlinearExample
from app.state.sheets import Sheet
from app.state.snapshot import Snapshot, get_snapshot
from app.store.files import atomic_write
from app.store.output_files import validate_output_path


def render_sheet_file(
    snapshot: Snapshot, sheet: Sheet, file_format: str, *, include_predictions: bool
) -> bytes:
    """Serialize `sheet` as `file_format`, with one row for each answer or unanswered item."""
    if not sheet.active_entries:
        raise UserError(f"Sheet {sheet.number} has no questions left. Add some from the grid.")
    records = list(_iter_sheet_records(snapshot, sheet, include_predictions))
    return write_sheet_file(records, file_format)


def save_new_sheet(
    snapshot: Snapshot, items: Sequence[ElicitationItem], path: Path, *, include_predictions: bool
) -> int:
    """Create a sheet of `items`, write it to `path`, and return its number.

    Raises UserError rather than overwrite unrecorded content. If the write fails, the sheet is
    discarded.
    """
    validate_output_path(snapshot.project.store.directory, path)
    file_format = path.suffix.lower().removeprefix(".")
    if file_format not in SHEET_FILE_FORMATS:
        raise UserError(
            f"The name {path.name} must end in one of .{', .'.join(SHEET_FILE_FORMATS)}."
        )
    if path.exists() and not is_safe_to_overwrite(
        snapshot, SourceFile(path.name, path.read_bytes())
    ):
        raise UserError(f"{path} holds something that is not recorded. Choose another name.")
    sheet_number = create_sheet(snapshot, items)
    snapshot = get_snapshot(snapshot.project)
    sheet = snapshot.sheets_by_number[sheet_number]
    try:
        content = render_sheet_file(
            snapshot, sheet, file_format, include_predictions=include_predictions
        )
        with atomic_write(path) as temporary_path:
            temporary_path.write_bytes(content)
    except OSError, UserError:
        discard_sheet(snapshot, sheet_number)
        raise
    return sheet_number


def _iter_sheet_records(
    snapshot: Snapshot, sheet: Sheet, include_predictions: bool
) -> Iterator[dict[str, str]]:
    project_label = format_project_label(snapshot.project)
    for section in build_sheet_sections(snapshot, sheet):
        for line in section.lines:
            item = line.entry.item
            ((lexeme, verb_class), cell) = line.entry.last_known_cell
            for answer in line.entry.answers or [ItemAnswer()]:
                yield {
                    "id": format_row_id(sheet.number, line.entry.number, item),
                    "lexeme": lexeme,
                    "stem": item.stem,
                    "prompt": f"{line.prompt} ({item.reason})" if item.doubt else line.prompt,
                    "answer": answer.reply_notation,
                    "speaker": answer.speaker,
                    "date": answer.date,
                    "note": answer.note,
                    **({"guess": format_prediction(line.guess)} if include_predictions else {}),
                    "same verb": _format_example_sentence(section.same_verb),
                    "same or nearest cell": _format_example_sentence(line.same_cell),
                    "class": verb_class,
                    "cell": cell,
                    "project": project_label,
                }


def _format_example_sentence(example: InterlinearExample | None) -> str:
    """Format `example` on one line, with its target word and gloss in square brackets."""
    if example is None:
        return ""
    words = [
        f"[{word.form} {word.gloss_line}]" if position == example.place.position else word.form
        for position, word in enumerate(example.unit.words)
    ]
    translation = example.unit.translation
    return " ".join([*words, f"‘{translation}’"] if translation else words)
