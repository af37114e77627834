"""The client against a server that is down, busy, or not evalmargin."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from evalmargin import AccessDenied, Client, EvalmarginWarning, ServerUnavailable

from tests.servers import free_port, running_server

NO_RUNS = (200, {"runs": [], "notices": [], "upload": "u1", "next": None})


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr("evalmargin._connection.sleep", waited.append)
    return waited


@contextmanager
def answering(*answers):
    """A server that gives these statuses and bodies in turn. None drops the connection. Yields what it received too."""
    left, received = list(answers), []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = b""
            while self.headers.get("transfer-encoding") and (size := int(self.rfile.readline(), 16)):
                body += self.rfile.read(size + 2)[:-2]
            received.append(body)
            if answer := left.pop(0):
                self.send_response(answer[0])
                self.send_header("Retry-After", "2")
                self.end_headers()
                self.wfile.write((answer[1] if isinstance(answer[1], str) else json.dumps(answer[1])).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Client(f"http://127.0.0.1:{server.server_port}"), received
        finally:
            server.shutdown()


def test_an_upload_is_sent_whole_again_after_a_lost_connection_and_a_busy_server(waits):
    with answering(None, (503, {"detail": "Busy."}), NO_RUNS) as (client, received):
        assert client.upload([{"model": "m", "score": 1}]).id == "u1"
    assert len(received) == 3 and len(set(received)) == 1 and b'"model":"m"' in received[0]
    assert waits == [0.5, 2]


@pytest.mark.parametrize(
    ("answers", "error", "words"),
    [
        ([(401, {"detail": "Sign in."})], AccessDenied, "Sign in."),
        ([(500, {"detail": "A fault."})], ServerUnavailable, "A fault."),
        ([(503, {"detail": "Disk full."})] * 4, ServerUnavailable, "Disk full."),
        ([(200, "<html>")], ServerUnavailable, "not as evalmargin does"),
        ([(302, "")], ServerUnavailable, "status 302"),
    ],
)
def test_only_what_may_pass_is_tried_again(answers, error, words):
    with answering(*answers) as (client, received), pytest.raises(error, match=words):
        client.runs()
    assert len(received) == len(answers)


def test_a_server_that_is_down_only_warns_and_gets_the_runs_when_it_is_back(sqlite_url, waits):
    port = free_port()
    client = Client(f"http://127.0.0.1:{port}", on_error="warn")
    for step in range(3):
        with pytest.warns(EvalmarginWarning, match=f"at step {step} is not stored yet.*cannot be reached"):
            assert client.log("m", "quiz", {"q": 1}, step=step) is None
    assert len(waits) == 3
    with pytest.warns(EvalmarginWarning, match="upload was not stored"):
        assert client.upload("no such folder") is None
    with pytest.raises(ServerUnavailable):
        client.report("a", "b")
    with running_server(sqlite_url, port=port):
        with pytest.warns(EvalmarginWarning, match="was not stored: scores.q"):
            client.log("m", "quiz", {"q": "bad"}, step=9)
        assert client.log("m", "quiz", {"q": 1}, step=3).step == 3
        assert [point.step for point in client.series("m").curves[0].points] == [0, 1, 2, 3]


def test_a_server_that_never_answers_is_waited_for_once(waits):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        client = Client(f"http://127.0.0.1:{silent.getsockname()[1]}", on_error="warn", timeout=0.05)
        with pytest.warns(EvalmarginWarning, match="timed out"):
            client.log("m", "quiz", score=0.5)
        with pytest.warns(EvalmarginWarning, match="never stored: 1"):
            client.close()
    assert waits == []
