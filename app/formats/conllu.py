"""Reader for CoNLL-U treebanks. Glosses are in the MISC column, under one of several keys."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

import conllu
from conllu.exceptions import ParseException

from app.corpus.models import Text, Unit
from app.formats.base import (
    FieldRole,
    ReadOptions,
    ReadResult,
    SourceFile,
    TimeSpan,
    parse_milliseconds,
)
from app.formats.conllu_words import WordRow, convert_sentences_to_rows
from app.formats.encoding import decode_source
from app.formats.field_roles import SourceColumn, collect_columns, rank_columns, summarize_fields
from app.formats.interlinear.alignment import build_unit
from app.formats.interlinear.tokenization import build_word_from_row, normalize_words
from app.text_format import format_count

# Where two fields have the same role, the first one that is present is used.
_DEFAULT_ROLES = {
    "form": FieldRole.WORD,
    "lemma": FieldRole.LEMMA,
    "upos": FieldRole.CATEGORY,
    "feats": FieldRole.FEATURES,
    "MSeg": FieldRole.MORPH,
    "MGloss": FieldRole.GLOSS,
    "Gloss": FieldRole.GLOSS,
    "# sent_id": FieldRole.LABEL,
    "# text": FieldRole.TRANSCRIPTION,
    "# speaker": FieldRole.SPEAKER,
    "# speaker_id": FieldRole.SPEAKER,
}
_TRANSLATION_COMMENT_PATTERN = re.compile(
    r"# (text(_[a-z]{2,3}|\[[a-z]{2,3}\])$|translation|english)"
)
_FIRST_TOKEN_LINE_PATTERN = re.compile(rb"(^|[\r\n])1\t([^\t\r\n]*\t){5}(\d+|_)(\t[^\t\r\n]*){3}")
_SENTENCE_NUMBER_PATTERN = re.compile(r"(^|[\W_]+)s?\d+[a-z]{0,2}(-\d+[a-z]{0,2})?(_split\d+)*_?$")
_ID_EXTENSION_PATTERN = re.compile(r"[\W_]+\d")
_UNSEPARATED_GLOSS_PATTERN = re.compile(r"(?<![\da-z])[a-z]{2,}+[A-Z]{2}|[A-Z]{2}[a-z]{3}")
_MAX_UNSEPARATED_GLOSS_FRACTION = 0.05
_TIME_FIELDS = ("AlignBegin", "AlignEnd", "WordAlignmentBegin", "WordAlignmentEnd")
_MAX_SENTENCE_ID_LENGTH = 200
_MIN_SENTENCES_PER_TEXT = 3
_RAW_FIELD_PARSERS = dict.fromkeys(("feats", "head", "deps"), lambda line, index: line[index])


def can_read_source(source: SourceFile) -> bool:
    return bool(_FIRST_TOKEN_LINE_PATTERN.search(source.leading_bytes))


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    text, encoding, warnings = decode_source(source, options.encoding)
    sentences, parse_warnings = _parse_sentences(source, text)
    comments = [
        {f"# {key}": value or "" for key, value in sentence.metadata.items()}
        for sentence in sentences
    ]
    rows_by_sentence = convert_sentences_to_rows(sentences)
    word_fields = (row.fields for rows in rows_by_sentence for row in rows)
    columns = collect_columns(
        item for fields in chain(comments, word_fields) for item in fields.items()
    )
    roles = _assign_field_roles(columns, options.roles)
    titles = _infer_text_titles(comments)
    units_by_title: dict[str, list[Unit]] = defaultdict(list)
    for title, comment, rows in zip(titles, comments, rows_by_sentence, strict=True):
        raw_words = [
            build_word_from_row(_map_values_by_role(fields, roles))._replace(tokens=token_count)
            for fields, token_count in rows
        ]
        lines = _map_values_by_role(comment, roles)
        unit = build_unit(lines, normalize_words(raw_words), _compute_time_span(rows))
        units_by_title[title].append(unit)
    texts = tuple(Text(title, tuple(units)) for title, units in units_by_title.items())
    warnings += (*_iter_boundary_warnings(source, texts), *parse_warnings)
    return ReadResult("CoNLL-U", encoding, texts, summarize_fields(columns, roles), warnings)


def _parse_sentences(source: SourceFile, text: str) -> tuple[list[conllu.TokenList], list[str]]:
    """Return the valid sentences of `text`, and a warning for each invalid one."""
    sentences: list[conllu.TokenList] = []
    warnings = []
    line_number = 1
    for block in re.split(r"(\n\s*\n)", text):
        try:
            if block.strip():
                sentences += conllu.parse(block, field_parsers=_RAW_FIELD_PARSERS)
        except ParseException as error:
            warnings.append(
                f"{source.name}: the sentence at line {line_number} was left out. {error}"
            )
        line_number += block.count("\n")
    return sentences, warnings


def _iter_boundary_warnings(source: SourceFile, texts: Iterable[Text]) -> Iterator[str]:
    """Yield a warning if many glosses run a lexical gloss and a label together, as `goPST` does."""
    glosses = [
        (unit, gloss)
        for text in texts
        for unit in text.units
        for word in unit.words
        if (gloss := word.gloss_line)
    ]
    matches = [(unit, gloss) for unit, gloss in glosses if _UNSEPARATED_GLOSS_PATTERN.search(gloss)]
    if len(matches) > _MAX_UNSEPARATED_GLOSS_FRACTION * len(glosses):
        unit, gloss = matches[0]
        yield (
            f"{source.name}: {format_count(len(matches), 'gloss has', 'glosses have')} no boundary "
            f"between morphs, from ‘{gloss}’ in sentence {unit.label or unit.transcription}. "
            "The lexemes and cells of those words will be wrong. Put a hyphen between the glosses "
            "of their morphs, and add the file again."
        )


def _assign_field_roles(
    columns: list[SourceColumn], overrides: Mapping[str, FieldRole]
) -> dict[str, FieldRole]:
    translations = rank_columns(
        [column for column in columns if _TRANSLATION_COMMENT_PATTERN.match(column.name)]
    )
    default_roles = _DEFAULT_ROLES | {
        column.name: FieldRole.TRANSLATION for column in translations[:1]
    }
    return {
        **overrides,
        **{name: role for name, role in default_roles.items() if name not in overrides},
    }


def _map_values_by_role(
    row: Mapping[str, str], roles: Mapping[str, FieldRole]
) -> dict[FieldRole, str]:
    return {roles[name]: row[name] for name in reversed(list(roles)) if name in row}


def _infer_text_titles(comments: list[dict[str, str]]) -> list[str]:
    """Return each sentence's text title: from the last `newdoc`, or else its `sent_id` prefix."""
    if any(name.startswith("# newdoc") for comment in comments for name in comment):
        titles = [""]
        for sentence_number, comment in enumerate(comments, 1):
            default_title = (
                f"From sentence {sentence_number}" if "# newdoc" in comment else titles[-1]
            )
            titles.append(comment.get("# newdoc id", default_title))
        return titles[1:]
    titles = []
    for comment in comments:
        sentence_id = comment.get("# sent_id", "")[:_MAX_SENTENCE_ID_LENGTH]
        title = _SENTENCE_NUMBER_PATTERN.sub("", sentence_id)
        # An editor extends the ID of a sentence that it splits or merges: `a_07-09_a_11-13`.
        if titles and titles[-1] and title.startswith(titles[-1]):
            is_extended = _ID_EXTENSION_PATTERN.match(title, len(titles[-1]))
            title = titles[-1] if is_extended else title
        titles.append(title)
    if len(titles) < _MIN_SENTENCES_PER_TEXT * len(set(titles)):
        return [""] * len(titles)
    return titles


def _compute_time_span(rows: list[WordRow]) -> TimeSpan:
    times = (parse_milliseconds(row.fields.get(name)) for row in rows for name in _TIME_FIELDS)
    valid_times = [time for time in times if time is not None]
    return min(valid_times, default=None), max(valid_times, default=None)
