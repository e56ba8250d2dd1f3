"""Runs the web server and supervises its worker process."""

import socket
import threading
import time
import webbrowser
from pathlib import Path

import uvicorn
from filelock import Timeout

from app.cli.terminal import print_message
from app.errors import UserError
from app.jobs import clear_running_jobs
from app.services.auth.accounts import create_setup_link, list_accounts
from app.services.logs import configure_file_logging
from app.services.projects import Store, list_projects, run_maintenance
from app.web.application import create_app
from app.web.authentication import LOOPBACK_HOSTS
from app.worker import TaskQueues, supervise_worker

MAINTENANCE_INTERVAL_SECONDS = 3600
SHUTDOWN_TIMEOUT_SECONDS = 3


def run_server(
    store: Store, host: str, port: int, browser_path: str | None, *, shared: bool = False
) -> None:
    """Serve `store` until interrupted, and open `browser_path` in a browser unless it is None.

    Shared mode, which requires sign-in, is forced if `host` is not loopback or `store` has
    accounts. Raise `UserError` if another server uses `store` or `port` is unavailable.
    """
    shared = shared or host not in LOOPBACK_HOSTS or bool(list_accounts(store))
    try:
        server_lock = store.get_lock("server").acquire(timeout=0)
    except Timeout:
        url = _get_url_file(store).read_text() if _get_url_file(store).exists() else ""
        if url and browser_path:
            webbrowser.open(url + browser_path)
        raise UserError(
            f"Paraquest is already running on {store.directory}. "
            f"Use that one{url and f' at {url}'}, or stop it first."
        ) from None
    with server_lock, _create_listener(host, port) as listener:
        configure_file_logging(store, "server")
        for project in list_projects(store):
            clear_running_jobs(project)
        app = create_app(store, TaskQueues.create_empty(store).request_paradigm, shared=shared)
        setup_link = create_setup_link(store) if shared else None
        url = _format_server_url(host, listener.getsockname()[1])
        _get_url_file(store).write_text(url)
        print_message(f"Paraquest is at {url}. Keep this window open; Ctrl-C stops it.")
        if setup_link:
            print_message(
                f"Create the administrator's account at {url}{setup_link} (the link works once)."
            )
        if browser_path:
            browser_url = url + (setup_link or browser_path)
            threading.Thread(target=webbrowser.open, args=(browser_url,), daemon=True).start()
        threading.Thread(target=_run_maintenance_loop, args=(store,), daemon=True).start()
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            # Uvicorn trusts these headers only from loopback or FORWARDED_ALLOW_IPS.
            proxy_headers=shared,
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
        )
        with supervise_worker(store.directory):
            uvicorn.Server(config).run([listener])


def _get_url_file(store: Store) -> Path:
    """Return the path of the file from which a second `serve` reads the running server's URL."""
    return store.directory / "locks" / "address"


def _run_maintenance_loop(store: Store) -> None:
    while True:
        time.sleep(MAINTENANCE_INTERVAL_SECONDS)
        run_maintenance(store)


def _format_server_url(host: str, port: int) -> str:
    """Return the server's URL for a local browser. A wildcard `host` becomes loopback.

    >>> _format_server_url("0.0.0.0", 80), _format_server_url("::1", 80)
    ('http://127.0.0.1:80', 'http://[::1]:80')
    """
    host = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _create_listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        # os.strerror is unsuitable here: it does not know Winsock error codes.
        cause = str(error.strerror).partition(" (while")[0].rstrip(".")
        raise UserError(
            f"Port {port} cannot be used on {host}: {cause}. Choose another with --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
