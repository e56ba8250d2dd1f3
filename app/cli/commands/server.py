"""The `serve` and `demo` commands."""

from typing import Annotated

import typer

from app.cli.terminal import print_message
lazy from app.cli.server import run_server
lazy from app.services.demo import create_demo_project
lazy from app.services.projects import open_store
lazy from app.web.responses import build_project_url

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8731

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")]
NoBrowserOption = Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")]


def run_serve_command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = DEFAULT_HOST,
    port: PortOption = DEFAULT_PORT,
    no_browser: NoBrowserOption = False,
    shared: Annotated[
        bool, typer.Option("--shared", help="Require accounts on loopback too, as behind a proxy.")
    ] = False,
) -> None:
    """Run the app and its worker. On any address but loopback, everyone must sign in."""
    run_server(open_store(), host, port, browser_path=None if no_browser else "/", shared=shared)


def run_demo_command(
    port: PortOption = DEFAULT_PORT,
    no_browser: NoBrowserOption = False,
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Only create the project.")] = False,
) -> None:
    """Create the project wugish, in an invented language, if it is absent. Then serve."""
    store = open_store()
    print_message("Getting the demo ready. Its language, Wugish, is invented.")
    project = create_demo_project(store)
    if not no_serve:
        browser_path = None if no_browser else build_project_url(project)
        run_server(store, DEFAULT_HOST, port, browser_path)
