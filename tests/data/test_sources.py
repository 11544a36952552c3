"""Files and links. Every link here leads to a server that the test runs on this computer."""

import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from forecaster.data import limits
from forecaster.data.load import load
from forecaster.data.recipe import Source
from forecaster.data.sources import link_of, title_of, typed_link
from forecaster.errors import ForecasterError

BODY = b"Date,Rate\n2023-03-14,2.5\n2023-03-15,2.75\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        here = f"127.0.0.1:{self.server.server_port}"
        moved = {"/moved": "/rates.csv", "/insecure": f"http://{here}/rates.csv"}.get(self.path)
        self.send_response(302 if moved else 404 if self.path == "/gone" else 200)
        if moved:
            self.send_header("Location", moved)
        if self.path == "/broken":
            self.send_header("Content-Length", str(2 * len(BODY)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(BODY * (100 if self.path == "/large" else 1))
            while self.path == "/slow" and not self.server.done.wait(0.05):
                self.wfile.write(b"\n")

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def site(authority, tmp_path, monkeypatch):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.done = threading.Event()
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.done.set()
        server.shutdown()
        thread.join()


@pytest.mark.parametrize("path", ["/rates.csv", "/moved", "/taux à terme.csv"])
def test_a_link_is_read_like_a_file(site, path):
    assert list(load(site + path).pick("Rate").values) == [2.5, 2.75]


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/gone", "404"), ("/broken", "broke off"), ("/large", "limit"), ("/insecure", "Only https")],
)
def test_a_failed_download_names_its_cause(site, path, cause, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(ForecasterError, match=cause):
        load(site + path)


def test_a_trickle_meets_the_time_limit(site, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOAD_SECONDS", 0.3)
    with pytest.raises(ForecasterError, match="took longer"):
        load(site + "/slow")


def test_an_unknown_certificate_is_refused(site, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(ForecasterError, match="certificate"):
        load(site + "/rates.csv")


def test_a_fred_id_stands_for_its_link():
    source = typed_link(" dgs10 ")
    assert link_of(source.location) == "https://fred.stlouisfed.org/graph/fredgraph.csv?id=DGS10"
    assert title_of(source) == "DGS10"
    assert link_of("DGS10") is None
    with pytest.raises(ForecasterError, match="not a FRED series id"):
        link_of("fred:a&b=c")


def test_a_title_leaves_out_secrets():
    assert title_of(Source("https://me:secret@127.0.0.1/a/rates.csv?key=secret")) == "rates.csv"


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    (path := tmp_path / "rates.csv").write_bytes(BODY)
    with pytest.raises(ForecasterError, match="no such file"):
        load(tmp_path / "absent.csv")
    with pytest.raises(ForecasterError, match="folder"):
        load(tmp_path)
    for limit, cause in [("CELLS", "cells"), ("FILE_BYTES", "larger")]:
        monkeypatch.setattr(limits, limit, 5)
        with pytest.raises(ForecasterError, match=cause):
            load(path)
