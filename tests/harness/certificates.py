"""A throwaway certificate authority for TLS tests, made with the `openssl` command."""

import ssl
import subprocess
from pathlib import Path


class Certificates:
    """PEM files: `ca`, and the `*_cert` and `*_key` of `server`, `named` and `client`.

    `server` is valid for 127.0.0.1 and localhost, `named` only for the name `api.test`.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.ca, ca_key = self._issue("ca")
        signed = ["-CA", str(self.ca), "-CAkey", str(ca_key),
                  "-addext", "basicConstraints=CA:FALSE"]
        self.server_cert, self.server_key = self._issue(
            "server", *signed, "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost")
        self.named_cert, self.named_key = self._issue(
            "named", *signed, "-addext", "subjectAltName=DNS:api.test")
        self.client_cert, self.client_key = self._issue("client", *signed)

    def server(self, *, named: bool = False, require_client: bool = False) -> ssl.SSLContext:
        """A context for `make_server(tls=...)`."""
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        if named:
            context.load_cert_chain(self.named_cert, self.named_key)
        else:
            context.load_cert_chain(self.server_cert, self.server_key)
        if require_client:
            context.load_verify_locations(self.ca)
            context.verify_mode = ssl.CERT_REQUIRED
        return context

    def _issue(self, name: str, *options: str) -> tuple[Path, Path]:
        certificate, key = self._folder / f"{name}.pem", self._folder / f"{name}.key"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:prime256v1", "-nodes", "-days", "2",
                        "-subj", f"/CN=test {name}", "-keyout", str(key),
                        "-out", str(certificate), *options], check=True, capture_output=True)
        return certificate, key
