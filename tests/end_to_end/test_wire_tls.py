"""HTTPS and the environment's `tls` block."""

import shutil

import pytest


@pytest.fixture
def secure(project, make_server, certificates):
    """Points the project at a new HTTPS server."""
    def start(**options):
        server = make_server(tls=certificates.server(**options))
        server.default = 200
        project.environment(apiBaseUrl=server.url)
        return server

    project.node("get", "GET /")
    project.plan("p", [{"node": "get", "retry": {"max": 2, "on": ["network", "transient"]}}])
    return start


def test_an_unknown_authority_is_refused_and_not_retried(aat, secure):
    server = secure()
    record = aat("run plan p", exit=2).step("get")
    assert "TLS handshake" in record["error"] and "certificate" in record["error"]
    assert server.connections == 1 and server.requests == []


def test_the_ca_file_is_relative_to_the_environment_file(aat, project, secure, certificates):
    server = secure()
    shutil.copy(certificates.ca, project.path / "roots.pem")
    project.environment(tls={"caFile": "roots.pem"})
    aat("run plan p", cwd=project.path / "plans", exit=0)
    assert server.lines == ["GET /"]


def test_ssl_cert_file_replaces_the_system_roots(aat, secure, certificates):
    secure()
    aat("run plan p", env={"SSL_CERT_FILE": str(certificates.ca)}, exit=0)


def test_verification_can_be_skipped(aat, project, secure):
    secure(named=True)
    project.environment(tls={"insecureSkipVerify": True})
    aat("run plan p", exit=0)


def test_server_name_is_verified_in_place_of_the_host(aat, project, secure, certificates):
    server = secure(named=True)
    project.environment(tls={"caFile": str(certificates.ca)})
    assert "TLS handshake" in aat("run plan p", exit=2).output
    project.environment(tls={"caFile": str(certificates.ca), "serverName": "api.test"})
    aat("run plan p", exit=0)
    assert server.requests[0].header("host") == server.host


def test_a_client_certificate_is_presented(aat, project, secure, certificates):
    server = secure(require_client=True)
    project.plan("p", ["get"])
    project.environment(tls={"caFile": str(certificates.ca)})
    aat("run plan p", exit=2)
    assert server.requests == []
    project.environment(tls={"caFile": str(certificates.ca),
                             "certFile": str(certificates.client_cert),
                             "keyFile": str(certificates.client_key)})
    aat("run plan p", exit=0)


def test_a_ca_file_that_holds_no_certificate_is_named(aat, project, secure):
    secure()
    project.write("roots.pem", "not a certificate")
    project.environment(tls={"caFile": "roots.pem"})
    assert "roots.pem" in aat("run plan p", exit=2).output


def test_flags_stand_in_for_the_tls_block(aat, project, secure, certificates):
    server = secure(require_client=True)
    project.plan("p", ["get"])
    both = project.write("both.pem", certificates.client_cert.read_bytes()
                         + certificates.client_key.read_bytes())
    aat("run plan p --cacert", certificates.ca, "--cert", certificates.client_cert,
        "--key", certificates.client_key, exit=0)
    aat("run plan p --insecure --cert", both, exit=0)
    assert "TLS handshake" in aat("run plan p --cert", both, exit=2).output
    assert "--key needs --cert" in aat("run plan p --key", both, exit=2).output
    assert '--cacert: there is no file "no.pem"' in aat("run plan p --cacert no.pem", exit=2).output
    assert len(server.requests) == 2
