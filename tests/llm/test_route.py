"""Proxies and certificates. Every connection here goes to a stand-in on the loopback address."""

import os
import shutil
import ssl
import subprocess

import pytest

from edamame.llm.route import proxy_for
from edamame.testing import Response, StandInServer
from tests.agents.table import VIEW, codemaster, proposal

ELSEWHERE = "http://models.invalid/stand-in/v1"  # only ever handed to the test's own proxy


@pytest.fixture(autouse=True)
def no_outside_route(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


def stand_in(**options):
    return StandInServer(lambda task, facts: proposal("ocean"), **options)


@pytest.fixture
def proxy():
    with stand_in() as running:
        running.address = running.url.split("/")[2]
        yield running


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize(("variable", "scheme"), [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks")])
def test_loopback_goes_direct(proxy, monkeypatch, variable, scheme, host):
    monkeypatch.setenv(variable, f"{scheme}://{proxy.address}")
    with stand_in() as server:
        trace = codemaster(server, base_url=server.url.replace("127.0.0.1", host)).give_clue(VIEW)
    assert trace.source == "primary" and proxy.requests == []


def test_another_address_goes_by_its_own_proxy_unless_it_is_excepted(proxy, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", proxy.address)
    monkeypatch.setenv("ALL_PROXY", f"socks://{proxy.address}")
    assert codemaster(proxy, base_url=ELSEWHERE).give_clue(VIEW).source == "primary"
    monkeypatch.setenv("NO_PROXY", "other.invalid, models.invalid")
    assert proxy_for(ELSEWHERE) is None


@pytest.mark.parametrize(
    ("scheme", "step"),
    [("http", "reset"), ("http", "hang"), ("http", Response(407, "Sign in.")), ("socks", None)],
)
def test_a_failure_names_the_proxy_and_leaves_a_local_backup_to_play(
    proxy, monkeypatch, capsys, scheme, step
):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://me:hush@{proxy.address}")
    proxy.always(step)
    with stand_in() as backup:
        chosen = {"backup_base_url": backup.url, "primary_timeout": 0.2 if step == "hang" else 45}
        trace = codemaster(proxy, base_url=ELSEWHERE, **chosen).give_clue(VIEW)
    told = capsys.readouterr().err
    assert trace.source == "backup" and f"through the proxy {scheme}://{proxy.address}" in told
    assert "hush" not in told + str(trace)


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_a_certificate_of_ones_own_is_named_and_then_trusted(tmp_path, monkeypatch, capsys):
    certificate, key = tmp_path / "lab.pem", tmp_path / "lab.key"
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=lab"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with stand_in(tls=tls) as server:
        assert "certificate is not trusted" in codemaster(server).give_clue(VIEW).fallback
        assert "set SSL_CERT_FILE" in capsys.readouterr().err
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
        assert "missing.pem, cannot be read" in codemaster(server).give_clue(VIEW).fallback
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert codemaster(server).give_clue(VIEW).source == "primary"
