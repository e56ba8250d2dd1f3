"""An in-process server in shared mode, with helpers for creating accounts and signing in."""

from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from app.services.auth.accounts import create_setup_link, invite_user
from app.services.models.predictions import predict_pending_paradigms
from app.web.application import create_app

PASSWORD = "kin mol tep rus"
BASE_URL = "https://paraquest.test"


def create_workerless_app(store, shared=False):
    """Return an app that predicts paradigms synchronously. `toy.run_jobs` runs its other jobs."""
    return create_app(
        store, lambda project, key: predict_pending_paradigms(project, [key]), shared=shared
    )


class SharedServer:
    """The app in shared mode, with no worker. The first account is the administrator."""

    def __init__(self, store):
        self.store = store
        self.app = create_workerless_app(store, shared=True)

    def create_anonymous_client(self, **options):
        return TestClient(self.app, base_url=BASE_URL, follow_redirects=False, **options)

    def create_signed_in_client(self, name):
        """Create an account called `name`, and return a client that is signed in to it."""
        link = create_setup_link(self.store) or invite_user(self.store, name)
        client = self.create_anonymous_client()
        assert accept_invitation(client, link, name).status_code == 303
        return client

    def list_routes(self):
        """Return every (method, path) pair that the app serves."""
        contexts = iter_route_contexts(self.app.routes)
        return sorted(
            {(method, route.path) for route in contexts for method in route.methods or ["GET"]}
        )


def accept_invitation(client, link, name="", password=PASSWORD):
    key = link.partition("key=")[2]
    return client.post("/join", data={"key": key, "name": name, "password": password})


def sign_in(client, name, password=PASSWORD, **form):
    return client.post("/login", data={"name": name, "password": password, **form})
