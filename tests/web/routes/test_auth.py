import re
from datetime import timedelta

import pytest

from app.services.auth.accounts import create_setup_link, invite_user, reset_password
from app.store import accounts, credentials
from app.store.database import get_utc_now
from tests.support.shared_server import PASSWORD, SharedServer, accept_invitation, sign_in


@pytest.fixture
def shared_server(store):
    return SharedServer(store)


@pytest.fixture
def admin_client(shared_server):
    return shared_server.create_signed_in_client("Ama")


def is_authenticated(client, **options):
    return client.get("/api/projects", **options).status_code == 200


def extract_secret(response):
    return re.search(r'class="secret">(.*?)<', response.text)[1]


def create_token_headers(client, label="a script"):
    token = extract_secret(client.post("/account/tokens", data={"label": label}))
    return {"Authorization": f"Bearer {token}"}


def advance_clock(monkeypatch, **duration):
    for module in (
        "app.store.credentials",
        "app.store.accounts",
        "app.services.auth.authentication",
    ):
        monkeypatch.setattr(f"{module}.get_utc_now", lambda: get_utc_now() + timedelta(**duration))


def test_only_latest_setup_link_works_and_only_once(shared_server, store):
    earlier_link, link = create_setup_link(store), create_setup_link(store)
    assert (
        accept_invitation(shared_server.create_anonymous_client(), earlier_link, "Oto").status_code
        == 404
    )
    assert (
        accept_invitation(shared_server.create_anonymous_client(), link, "Ama", "short").status_code
        == 400
    )
    assert "administrator" in shared_server.create_anonymous_client().get(link).text
    assert (
        accept_invitation(shared_server.create_anonymous_client(), link, "Ama").status_code == 303
    )
    assert (
        accept_invitation(shared_server.create_anonymous_client(), link, "Oto").status_code == 404
    )
    assert create_setup_link(store) is None


def test_invitation_cannot_take_over_account(shared_server, admin_client):
    link = extract_secret(admin_client.post("/account/invite", data={"name": "Oto"}))
    assert link.startswith("https://paraquest.test/join?key=")
    assert sign_in(shared_server.create_anonymous_client(), "Oto", "").status_code == 401
    member_client = shared_server.create_anonymous_client()
    accept_invitation(member_client, link, name="Somebody else")
    assert "Oto" in member_client.get("/account").text
    assert admin_client.post("/account/invite", data={"name": "oto"}).status_code == 409


def test_passwords_and_secrets_are_not_stored_in_plain_text(shared_server, admin_client, store):
    secrets = [
        PASSWORD,
        admin_client.cookies["paraquest-login"],
        create_token_headers(admin_client)["Authorization"][7:],
    ]
    database_bytes = b"".join(file.read_bytes() for file in store.directory.glob("paraquest.db*"))
    assert b"$argon2id$" in database_bytes
    assert [secret for secret in secrets if secret.encode() in database_bytes] == []


def test_login_redirects_to_requested_page(shared_server, admin_client):
    html_client = shared_server.create_anonymous_client(headers={"Accept": "text/html"})
    assert html_client.get("/account?changed=1").headers["Location"] == (
        "/login?back=%2Faccount%3Fchanged%3D1"
    )
    response = sign_in(html_client, " AMA", back="/account?changed=1")
    assert response.headers["Location"] == "/account?changed=1"
    assert {"HttpOnly", "Secure", "SameSite=lax"} < set(response.headers["Set-Cookie"].split("; "))


def test_login_never_redirects_to_another_site(shared_server, admin_client):
    for back in ("//other.test", "/\\other.test", "https://other.test", "/\t/other.test"):
        assert (
            sign_in(shared_server.create_anonymous_client(), "Ama", back=back).headers["Location"]
            == "/"
        )


def test_unknown_name_and_wrong_password_give_same_response(shared_server, admin_client):
    responses = (
        sign_in(shared_server.create_anonymous_client(), "Ama", "wrong"),
        sign_in(shared_server.create_anonymous_client(), "Nobody"),
    )
    assert len({(response.status_code, response.text) for response in responses}) == 1


def test_login_is_rate_limited_by_name(shared_server, admin_client, monkeypatch):
    for index in range(10):
        guessing_client = shared_server.create_anonymous_client(client=(f"guesser {index}", 1))
        assert sign_in(guessing_client, "Ama", f"guess {index}").status_code == 401
    assert sign_in(shared_server.create_anonymous_client(), "ama").status_code == 429
    assert is_authenticated(admin_client)
    advance_clock(monkeypatch, minutes=16)
    assert sign_in(shared_server.create_anonymous_client(), "Ama").status_code == 303


def test_login_is_rate_limited_by_client_ip(shared_server, admin_client, store):
    with store.begin_write() as db:
        for index in range(30):
            accounts.insert_login_attempt(db, accounts.LoginAttempt(f"name {index}", "guesser"))
    assert (
        sign_in(shared_server.create_anonymous_client(client=("guesser", 1)), "Ama").status_code
        == 429
    )
    assert sign_in(shared_server.create_anonymous_client(), "Ama").status_code == 303


def test_logout_revokes_session_on_server(shared_server, admin_client):
    copied_session = shared_server.create_anonymous_client(cookies=dict(admin_client.cookies))
    assert is_authenticated(copied_session)
    admin_client.post("/logout")
    assert not is_authenticated(copied_session)


def test_invitations_sessions_and_tokens_expire(shared_server, admin_client, store, monkeypatch):
    token, link = create_token_headers(admin_client), invite_user(store, "Oto")
    advance_clock(monkeypatch, days=8)
    assert (
        accept_invitation(shared_server.create_anonymous_client(), link).status_code,
        is_authenticated(admin_client),
    ) == (
        404,
        True,
    )
    advance_clock(monkeypatch, days=15)
    assert (
        is_authenticated(admin_client),
        is_authenticated(shared_server.create_anonymous_client(), headers=token),
    ) == (False, True)
    advance_clock(monkeypatch, days=366)
    assert not is_authenticated(shared_server.create_anonymous_client(), headers=token)


def test_token_authenticates_only_api_until_owner_revokes_it(shared_server, admin_client, store):
    token_client = shared_server.create_anonymous_client(headers=create_token_headers(admin_client))
    assert is_authenticated(token_client)
    assert token_client.post("/account/tokens", data={"label": "more"}).status_code == 401
    with store.begin_read() as db:
        token = credentials.list_account_credentials(db, 1)[-1]
    assert (
        shared_server.create_signed_in_client("Oto")
        .post("/account/revoke", data={"id": token.id})
        .status_code
        == 404
    )
    assert is_authenticated(token_client)
    admin_client.post("/account/revoke", data={"id": token.id})
    assert not is_authenticated(token_client)


def test_invitation_key_is_not_a_session_or_token(shared_server, admin_client, store):
    key = invite_user(store, "Oto").partition("key=")[2]
    assert not is_authenticated(
        shared_server.create_anonymous_client(cookies={"paraquest-login": key})
    )
    assert not is_authenticated(
        shared_server.create_anonymous_client(headers={"Authorization": f"Bearer {key}"})
    )


def test_password_change_requires_old_password_and_revokes_other_sessions(
    shared_server, admin_client
):
    other_session = shared_server.create_anonymous_client(cookies=dict(admin_client.cookies))
    form_data = {"old": "wrong", "new": "a longer password"}
    assert admin_client.post("/account/password", data=form_data).status_code == 401
    assert (
        admin_client.post("/account/password", data=form_data | {"old": PASSWORD}).status_code
        == 303
    )
    assert (is_authenticated(admin_client), is_authenticated(other_session)) == (True, False)
    assert sign_in(other_session, "Ama", form_data["new"]).status_code == 303


def test_password_reset_revokes_password_sessions_and_tokens(shared_server, admin_client, store):
    token_client = shared_server.create_anonymous_client(headers=create_token_headers(admin_client))
    link = reset_password(store, "ama")
    assert (
        is_authenticated(admin_client),
        is_authenticated(token_client),
        sign_in(admin_client, "Ama").status_code,
    ) == (False, False, 401)
    accept_invitation(admin_client, link, password="a longer password")
    assert is_authenticated(admin_client)


def test_account_removal_revokes_session_and_is_rejected_for_admin(shared_server, admin_client):
    member_client = shared_server.create_signed_in_client("Oto")
    admin_client.post("/account/remove", data={"name": "Oto"})
    assert not is_authenticated(member_client)
    assert admin_client.post("/account/remove", data={"name": "Ama"}).status_code == 400
