from tests.support.cli_runner import run_cli


def test_scheme_set_accepts_edited_output_and_rejects_invalid_yaml(project, tmp_path):
    scheme_path = tmp_path / "scheme.yaml"
    scheme_path.write_text(run_cli("scheme", "toy").stdout.replace("PST, FUT", "PST"), "utf-8")
    assert "8 are placed" in run_cli("scheme", "toy", "--set", scheme_path).stderr
    scheme_path.write_text("words: {}\nclasses: {plain: {dimensions: [tam]}}", "utf-8")
    result = run_cli("scheme", "toy", "--set", scheme_path, check=False)
    assert result.returncode != 0 and "at line 2" in result.stderr
