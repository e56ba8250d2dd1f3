"""The `suggest` command."""

from app.cli.parameters import JsonOption, ProjectNameArgument
from app.cli.terminal import (
    open_project,
    print_json,
    print_message,
    print_table,
    show_progress_bars,
)
lazy from app.services.suggestions.word_list import list_word_suggestions, refresh_suggestions
lazy from app.state.snapshot import get_snapshot
lazy from app.text_format import format_percent


def run_suggest_command(project_name: ProjectNameArgument, as_json: JsonOption = False) -> None:
    """Suggest analyses for the unglossed words that are probably verbs."""
    project = open_project(project_name)
    with show_progress_bars() as start_progress:
        refresh_suggestions(project, start_progress)
    snapshot = get_snapshot(project)
    if not snapshot.training_examples:
        print_message("Suggestions are learned from glossed verbs, and this project has none yet.")
    words = list_word_suggestions(snapshot)
    if as_json:
        print_json({"words": words})
        return
    rows: list[list[object]] = []
    for word in words:
        analysis_rows = [
            [
                analysis.lexeme,
                analysis.cell,
                "too little data"
                if analysis.probability is None
                else format_percent(analysis.probability),
            ]
            for analysis in word.analyses
        ]
        new_verb_rows = [[f"a new verb, perhaps {word.new_stem}", "", ""]] if word.new_stem else []
        rows += [[word.text, word.unit, word.form, *row] for row in new_verb_rows + analysis_rows]
    print_table(["text", "unit", "form", "lexeme", "cell", "probability"], rows)
