from playwright.sync_api import expect

from app.reports.study_report import render_report_html
from tests.support import toy
from tests.support.sample_study import MARKUP_LEXEME, REPORT


def download_first_chart(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as SVG").first.click()
    return download.value.path().read_text("utf-8")


def test_coverage_page_renders_forecast_and_updates_live(page, project):
    page.goto("/p/toy/coverage")
    page.get_by_label("Look ahead to").select_option("30")
    expect(page.locator(".chart")).to_contain_text("speculation")
    page.get_by_label("Follow").select_option("eat")
    expect(page.locator(".chart")).to_contain_text("‘eat’")
    assert "All 6 cells" in download_first_chart(page)

    toy.upload_files(
        project, {"more.eaf": toy.build_eaf(["eat 3SG FUT", "sit 1SG FUT"], speaker="EF")}
    )
    expect(page.get_by_role("row", name="Today")).to_contain_text("4 cells")
    expect(page.locator(".chart")).to_contain_text("speculation")

    page.get_by_role("button", name="Run the study").click()
    expect(page.get_by_role("alert")).to_contain_text("Add more glossed texts")


def test_report_renders_offline_and_escapes_markup(browser, tmp_path):
    path = tmp_path / "report.html"
    path.write_bytes(render_report_html(REPORT))
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(path.as_uri())
        expect(page.locator(".chart").first).to_contain_text(MARKUP_LEXEME)
        expect(page.locator(".chart").last).to_contain_text("<b>IMP")
        expect(page.locator("main")).to_contain_text("data revision 12, with seed 7")
        expect(page.locator("main")).to_contain_text("invented language")
        expect(page.locator("img, .modebar-btn")).to_have_count(0)
        assert download_first_chart(page).startswith("<svg")
