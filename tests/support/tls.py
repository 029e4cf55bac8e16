"""A certificate that is its own authority, for the tests' servers on loopback."""

import ssl
import subprocess
from types import SimpleNamespace

from tests.support.needs import program


def certificate(folder, name="IP:127.0.0.1"):
    file, key = folder / "certificate.pem", folder / "key.pem"
    request = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=t -addext subjectAltName={name}"
    command = [program("openssl"), *request.split(), "-out", file, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file, key)
    return SimpleNamespace(file=file, key=key, server_context=context)
