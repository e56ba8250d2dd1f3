"""The Glossary page, which defines the terms of the user interface."""

from fastapi.responses import HTMLResponse

from app.web.dependencies import CurrentPage, create_page_router

page_router = create_page_router()


@page_router.get("/glossary")
def render_glossary_page(page: CurrentPage) -> HTMLResponse:
    return page.render_template("glossary.html")
