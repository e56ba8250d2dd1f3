from tests.support import toy
from tests.support.cli_runner import run_cli


def test_inflect_preserves_query_order_and_ignores_form_column(tmp_path):
    rows = (
        f"{stem}\t{stem}{suffix}\tV;{tense}"
        for stem in toy.STEMS.values()
        for tense, suffix in toy.TENSES.items()
    )
    (tmp_path / "train").write_text("\r\n".join(rows), "utf-8-sig")
    (tmp_path / "queries").write_text("ŋol\tV;FUT\nmit\twrong\tV;PST\nmit\t\tV;FUT\n", "utf-8")
    lines = run_cli("inflect", tmp_path / "train", tmp_path / "queries").stdout.splitlines()
    assert [line.rsplit("\t", 1)[0] for line in lines] == [
        "ŋol\tŋolmu\tV;FUT",
        "mit\tmitta\tV;PST",
        "mit\tmitmu\tV;FUT",
    ]
    assert all(0 < float(line.rsplit("\t", 1)[1]) <= 1 for line in lines)
