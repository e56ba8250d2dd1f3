"""Reader for plain text: interlinear examples, sentences with translations, or a unit per line."""

from app.formats.base import ReadOptions, ReadResult, SourceFile
from app.formats.encoding import decode_source
from app.formats.interlinear.example_blocks import split_front_matter
from app.formats.interlinear.example_layout import ExampleDocument


def can_read_source(source: SourceFile) -> bool:
    return source.file_suffix in (".txt", ".text", ".igt") and bool(source.leading_bytes)


def parse_source(source: SourceFile, options: ReadOptions) -> ReadResult:
    text, encoding, warnings = decode_source(source, options.encoding)
    title, lines = split_front_matter(text)
    document = ExampleDocument(lines, title)
    texts, example_warnings = document.build_texts(source.name)
    format_name = "Interlinear text" if document.has_glosses else "Transcription"
    return ReadResult(format_name, encoding, texts, (), warnings + example_warnings)
