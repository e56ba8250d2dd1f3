import json

import pytest

from app.corpus.models import LexiconEntry
from app.errors import UserError
from app.formats.discovery import discover_local_sources, discover_uploaded_sources
from app.formats.registry import read_source
from tests.support.file_builders import (
    STORY,
    STORY_DIRECTORY,
    build_zip,
    list_interlinear_lines,
    list_units,
    list_words,
)

DATASET_DIRECTORY = STORY_DIRECTORY / "cldf"
FILES = {path.name: path.read_bytes() for path in sorted(DATASET_DIRECTORY.iterdir())}


def build_bundle(files):
    (candidate,) = discover_uploaded_sources(
        (f"story/cldf/{name}", content) for name, content in files.items()
    )
    return candidate.source


def test_bundle_is_identical_from_zip_metadata_file_and_directory():
    zip_content = build_zip({f"story/cldf/{name}": FILES[name] for name in reversed(FILES)})
    discoveries = (
        discover_uploaded_sources([("all.zip", zip_content)]),
        discover_local_sources([DATASET_DIRECTORY / "metadata.json"]),
        discover_local_sources([DATASET_DIRECTORY]),
    )
    assert [candidate.source for discovery in discoveries for candidate in discovery] == [
        build_bundle(FILES)
    ] * 3
    assert build_bundle(FILES).name == "story.cldf.zip"


def test_second_translation_is_skipped_and_title_comes_from_contribution():
    result = read_source(build_bundle(FILES))
    assert (list_interlinear_lines(result), result.texts[0].title) == (STORY, "The dog")


def test_dictionary_entry_joins_its_senses():
    assert read_source(build_bundle(FILES)).entries == (
        LexiconEntry("kins", "go; walk", "middle verb"),
    )


def test_mismatched_list_lengths_preserve_all_words():
    row = b"5,t,ibo takinra,ibo\tta-kinra,tree\t3SG-go-PST,It went.,,n\n"
    result = read_source(build_bundle(FILES | {"examples.csv": FILES["examples.csv"] + row}))
    assert list_interlinear_lines(result)[-1] == [
        ("ibo", "ibo", "tree"),
        ("takinra", "ta-kinra", "3SG-go-PST"),
    ]
    assert list_words(result)[-2].morphs[0].category == "n"


def test_unglossed_example_is_a_unit():
    row = b"5,t,ibo takinra,,,It went.,,\n"
    result = read_source(build_bundle(FILES | {"examples.csv": FILES["examples.csv"] + row}))
    assert [word.form for word in list_units(result)[-1].words] == ["ibo", "takinra"]


@pytest.mark.parametrize("url", ["elsewhere.csv", "../examples.csv", "file:///examples.csv"])
def test_table_url_outside_dataset_raises_user_error(url):
    metadata = json.loads(FILES["metadata.json"])
    metadata["tables"][0]["url"] = url
    files = {name: FILES[name] for name in FILES if name != "examples.csv"}
    with pytest.raises(UserError, match="lacks its table"):
        read_source(build_bundle(files | {"metadata.json": json.dumps(metadata).encode()}))
