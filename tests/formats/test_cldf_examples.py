import json

import pytest

from app.errors import UserError
from app.formats.base import FieldRole, ReadOptions
from app.formats.registry import read_source
from app.formats.zip_reader import MAX_FILE_BYTES
from tests.formats.test_cldf import FILES, build_bundle
from tests.support.file_builders import (
    STORY,
    build_zip,
    get_field_roles,
    list_interlinear_lines,
    list_words,
)

TERM_PREFIX = "http://cldf.clld.org/v1.0/terms.rdf#"
TERMS = {
    "ID": "id",
    "Text_ID": "contributionReference",
    "Primary_Text": "primaryText",
    "Translated_Text": "translatedText",
    "Judgement": "grammaticalityJudgement",
    "Language_ID": "languageReference",
    "Position": "position",
    "Glottocode": "glottocode",
}


def read_dataset(examples, languages="ID,Glottocode", roles=None):
    """Read a dataset from the CSV of its `examples`, to which a translation is added."""
    header, *rows = examples
    tables = {
        "ExampleTable": "\n".join([f"{header},Translated_Text", *(f"{row},Hi." for row in rows)]),
        "LanguageTable": languages,
    }
    descriptions = [
        {
            "url": f"{component}.csv",
            "dc:conformsTo": TERM_PREFIX + component,
            "tableSchema": {
                "columns": [
                    {"name": name}
                    | ({"propertyUrl": TERM_PREFIX + TERMS[name]} if name in TERMS else {})
                    for name in content.splitlines()[0].split(",")
                ]
            },
        }
        for component, content in tables.items()
    ]
    files = {f"{component}.csv": content.encode() for component, content in tables.items()}
    bundle = build_bundle(files | {"metadata.json": json.dumps({"tables": descriptions}).encode()})
    return read_source(bundle, ReadOptions(roles=roles or {}))


def list_forms(result):
    return [word.form for word in list_words(result)]


def test_example_with_judgment_is_omitted_and_reported():
    result = read_dataset(["ID,Primary_Text,Judgement", "a,takin,", "b,kinta,*", "c,kinra,?"])
    assert list_forms(result) == ["takin"]
    assert "ungrammatical or doubtful (example b, example c)" in result.warnings[0]


MULTILINGUAL_EXAMPLES = ["ID,Primary_Text,Language_ID", "1,ibo,b", "2,takin,a", "3,kinra,a"]


def test_only_commonest_language_is_read():
    result = read_dataset(MULTILINGUAL_EXAMPLES)
    assert list_forms(result) == ["takin", "kinra"]
    assert "the commonest, a, was read. Left out: 1 example in b." in result.warnings[0]


def test_varieties_with_one_glottocode_are_one_language():
    result = read_dataset(MULTILINGUAL_EXAMPLES, "ID,Glottocode\na,abcd1234\nb,abcd1234")
    assert (list_forms(result), result.warnings) == (["ibo", "takin", "kinra"], ())


def test_language_column_as_title_reads_every_language():
    result = read_dataset(MULTILINGUAL_EXAMPLES, roles={"Language_ID": FieldRole.TITLE})
    assert [(text.title, len(text.units)) for text in result.texts] == [("b", 1), ("a", 2)]


@pytest.mark.parametrize(
    ("positions", "expected_forms"),
    [
        (("10", "9", "1"), ["kinra", "takin", "ibo"]),
        (("1 10", "2 1", "1 9"), ["kinra", "ibo", "takin"]),
        (("3", "", "1"), ["ibo", "takin", "kinra"]),
    ],
)
def test_position_orders_text_if_every_example_has_one(positions, expected_forms):
    rows = map("{},{},t,{}".format, "123", ("ibo", "takin", "kinra"), positions, strict=True)
    assert list_forms(read_dataset(["ID,Primary_Text,Text_ID,Position", *rows])) == expected_forms


def test_example_without_text_does_not_join_preceding_text():
    result = read_dataset(["ID,Primary_Text,Text_ID", "1,ibo,t", "2,takin,"])
    assert [text.title for text in result.texts] == ["t", "story"]


def test_part_of_speech_column_precedes_raw_flex_column():
    result = read_dataset(["ID,Primary_Text,msa_en,Part_Of_Speech", "1,takin,v:Any,v"])
    assert get_field_roles(result)["Part_Of_Speech"] is FieldRole.CATEGORY


def build_bundle_with_zipped_examples(content):
    files = {name: FILES[name] for name in FILES if name != "examples.csv"}
    return build_bundle(files | {"examples.csv.zip": build_zip({"examples.csv": content})})


def test_zipped_table_is_read():
    bundle = build_bundle_with_zipped_examples(FILES["examples.csv"])
    assert list_interlinear_lines(read_source(bundle)) == STORY


def test_zipped_table_over_file_limit_is_refused():
    with pytest.raises(UserError, match=r"examples\.csv is 200 MB"):
        read_source(build_bundle_with_zipped_examples(bytes(MAX_FILE_BYTES + 1)))
