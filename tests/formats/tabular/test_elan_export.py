import pytest

from app.formats.base import FieldRole
from tests.formats.tabular.sample_tables import SAMPLE_STORY, read_sample
from tests.support.file_builders import list_interlinear_lines, list_units, read_content

ANNOTATIONS = {
    "tx": [(500, 2000, "Dulo nipaleku."), (2000, 3500, "Mopaleku.")],
    "wd": [(500, 1250, "Dulo"), (1250, 2000, "nipaleku"), (2000, 3500, "Mopaleku")],
    "mb": [
        (500, 1250, "dulo"),
        *((1250, 1500, "ni-"), (1500, 1750, "pal"), (1750, 2000, "-eku")),
        *((2000, 2500, "mo-"), (2500, 3000, "pal"), (3000, 3500, "-eku")),
    ],
    "ft": [(500, 2000, "The goat ran."), (2000, 3500, "I ran.")],
}
GLOSSES = ["goat", "3SG-", "run", "-PST", "1SG-", "run", "-PST"]
ANNOTATIONS["ge"] = [
    (*morph[:2], gloss) for morph, gloss in zip(ANNOTATIONS["mb"], GLOSSES, strict=True)
]
TIME_FORMATS = {
    "hh:mm:ss.ms": lambda ms: f"00:00:{ms / 1000:06.3f}",
    "ss.msec": lambda ms: str(ms / 1000),
    "msec": str,
}
MEDIA_LINE = '"#file:///C:/story.wav -- offset: 0, duration: 00:00:09.000 / 9.000 / 9000"\n\n'


def format_times(start, end, formats):
    return [TIME_FORMATS[name](ms) for ms in (start, end, end - start) for name in formats]


def export_annotations(formats=("ss.msec",), tier_columns=("{}@A", "A"), extra_cells=()):
    rows = (
        [*(cell.format(name) for cell in tier_columns), *format_times(start, end, formats), value]
        for name, annotations in ANNOTATIONS.items()
        for start, end, value in annotations
    )
    return "".join("\t".join([*row, *extra_cells]) + "\n" for row in rows)


def export_columns(is_repeated, names=("Begin Time", "End Time", "Duration")):
    formats = ("hh:mm:ss.ms", "ss.msec")
    header = [f"{name} - {time_format}" for name in names for time_format in formats]
    rows = [header + [f"{name}@A" for name in ANNOTATIONS]]
    tiers = [ANNOTATIONS["mb"]] if is_repeated else ANNOTATIONS.values()
    for start, end in sorted({annotation[:2] for tier in tiers for annotation in tier}):
        values = (
            [
                value
                for first, last, value in tier
                if (first <= start < last if is_repeated else (first, last) == (start, end))
            ]
            for tier in ANNOTATIONS.values()
        )
        rows.append([*format_times(start, end, formats), *map("".join, values)])
    return "".join("\t".join(row) + "\n" for row in rows)


EXPORTS = {
    **{name: export_annotations([name]) for name in TIME_FORMATS},
    "all formats": export_annotations(TIME_FORMATS),
    "media line": MEDIA_LINE + export_annotations(),
    "added header": "Tier\tParticipant\tBegin Time\tEnd Time\tDuration\tAnnotation\n"
    + export_annotations(),
    "blank participant": export_annotations(tier_columns=["{}@A", ""]),
    "no participant": export_annotations(tier_columns=["{}@A"]),
    "plain tier names": export_annotations(tier_columns=["{}", "A"]),
    "columns": export_columns(is_repeated=False),
    "repeated columns": MEDIA_LINE + export_columns(is_repeated=True),
    "French": export_columns(True, ["Temps de départ", "temps de fin", "Durée"]),
}


@pytest.mark.parametrize("layout", EXPORTS)
def test_export_options_give_same_units(layout):
    result = read_content(EXPORTS[layout])
    assert (list_interlinear_lines(result), result.warnings) == (SAMPLE_STORY[:2], ())
    assert [(u.start_ms, u.end_ms, u.speaker, u.translation) for u in list_units(result)] == [
        (500, 2000, "A", "The goat ran."),
        (2000, 3500, "A", "I ran."),
    ]


def test_sample_export_keeps_words_and_times():
    result = read_sample("elan-tab-columns.txt")
    assert list_interlinear_lines(result) == SAMPLE_STORY
    assert [unit.start_ms for unit in list_units(result)] == [500, 2500, 4500, 6500]


def test_overlapping_speakers_are_interleaved():
    content = export_annotations() + "tx@B\tB\t1.0\t2.4\t1.4\tWesi haru.\n"
    units = list_units(read_content(content))
    assert [(unit.speaker, len(unit.words)) for unit in units] == [("A", 2), ("B", 2), ("A", 1)]


def test_export_of_several_files_gives_text_for_each():
    content = "".join(
        export_annotations(extra_cells=[f"{name}.eaf", f"C:\\corpus\\{name}.eaf"])
        for name in ("hunt", "flood")
    )
    result = read_content(content)
    assert {text.title: len(text.units) for text in result.texts} == {"hunt": 2, "flood": 2}


def test_whole_lines_on_tiers_are_aligned():
    lines = {"tx": "Dulo nipaleku.", "mb": "dulo ni-pal-eku", "ge": "goat 3SG-run-PST"}
    content = "".join(f"{name}\t\t0.5\t2.0\t{line}\n" for name, line in lines.items())
    assert list_interlinear_lines(read_content(content)) == SAMPLE_STORY[:1]


def test_tiers_named_after_speakers_are_transcriptions():
    result = read_content("Ana\t\t0.5\t2.0\tDulo nipaleku.\nBen\t\t2.5\t3.0\tWesi haru.\n")
    assert [(unit.speaker, unit.transcription) for unit in list_units(result)] == [
        ("Ana", "Dulo nipaleku."),
        ("Ben", "Wesi haru."),
    ]


def test_role_override_names_tier_without_speaker():
    result = read_content(export_annotations(), roles={"ft": FieldRole.IGNORED})
    assert list_units(result)[0].translation == ""


def test_row_without_times_is_reported():
    result = read_content(export_annotations() + "tx@A\tA\t\t\t\tWesi haru.\n")
    assert result.warnings == ("story.txt, row 22 has no times, and was left out.",)


def test_table_of_timed_sentences_is_read_by_its_header():
    rows = [f"u{i}\tAna\t{i}.0\t{i}.5\tDulo nipaleku.\tThe goat ran.\n" for i in range(6)]
    result = read_content("".join(["id\tspeaker\tstart\tend\ttext\ttranslation\n", *rows]), "a.tsv")
    assert [(unit.label, unit.translation) for unit in list_units(result)] == [
        (f"u{i}", "The goat ran.") for i in range(6)
    ]
