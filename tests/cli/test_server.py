import re
import socket

from benchmarks.support.processes import PARAQUEST_COMMAND, ServerProcess
from tests.support.cli_runner import run_cli
from tests.support.shared_server import PASSWORD, accept_invitation, sign_in


def test_shared_server_supports_setup_link_and_password_reset(project, data_directory):
    (data_directory / "queue.db").write_bytes(b"damaged by a power cut" * 99)
    with ServerProcess(data_directory, (*PARAQUEST_COMMAND, "serve", "--shared")) as server:
        client = server.client
        setup_link = re.search(r"/join\S+", server.process.stderr.readline())[0]
        assert client.get("/api/projects").status_code == 401
        accept_invitation(client, setup_link, "Ama")
        assert client.get("/api/projects").json() == ["toy"]

        second_start = run_cli("serve", "--no-browser", "--port", 0, check=False)
        assert (second_start.returncode, "already running" in second_start.stderr) == (1, True)
        assert f":{client.base_url.port}" in second_start.stderr

        reset_link = run_cli("reset-password", "Ama").stdout.strip()
        assert sign_in(client, "Ama").status_code == 401
        accept_invitation(client, reset_link, password=PASSWORD * 2)
        assert sign_in(client, "Ama", PASSWORD * 2).status_code == 303


def test_port_in_use_error_names_the_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        result = run_cli("serve", "--no-browser", "--port", port, check=False)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Port {port} cannot be used on 127")
