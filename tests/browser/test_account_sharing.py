"""Account setup, invitation and read-only sharing on a shared server."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.support.processes import PARAQUEST_COMMAND, ServerProcess
from tests.support.shared_server import PASSWORD


@pytest.fixture
def server(project, data_directory):
    with ServerProcess(data_directory, (*PARAQUEST_COMMAND, "serve", "--shared")) as server_process:
        yield server_process


def submit_form(page, button_name, **fields):
    for name, value in fields.items():
        page.locator(f"input[name={name}]:visible").last.fill(value)
    page.get_by_role("button", name=button_name, exact=True).click()


def test_invited_viewer_can_open_but_not_edit_shared_project(page, server):
    page.goto(re.search(r"/join\S+", server.process.stderr.readline())[0])
    submit_form(page, "Save and sign in", name="Ama", password=PASSWORD)
    page.get_by_role("link", name="Ama").click()
    submit_form(page, "Add this person", name="Oto")
    invitation_url = page.locator(".secret").inner_text()
    page.goto("/p/toy/settings")
    submit_form(page, "Share", name="oto")
    expect(page.locator("#people")).to_contain_text("Oto")
    page.goto("/account")
    submit_form(page, "Sign out")
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    page.goto(invitation_url)
    submit_form(page, "Save and sign in", password=PASSWORD)
    page.get_by_role("link", name="toy").click()
    page.get_by_role("link", name="Settings", exact=True).click()
    submit_form(page, "Add the replacement", old="k")
    expect(page.get_by_role("alert")).to_contain_text("Your role in this project is viewer")
