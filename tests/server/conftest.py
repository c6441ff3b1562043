import subprocess

import pytest

from tests.server.process import Server
from tests.server.talk import connect, program


@pytest.fixture(scope="package")
def server():
    """A server with default settings, which must log no fault whatever the tests send."""
    with Server() as running:
        yield running
        assert running.stop() == 0
        assert running.log == ""


@pytest.fixture
async def socket(server):
    connection = await connect(server)
    yield connection
    if connection.close_code is None:
        await connection.close()


@pytest.fixture(scope="package")
def certificate(tmp_path_factory):
    """The paths of a self-signed certificate for 127.0.0.1, and of its key."""
    folder = tmp_path_factory.mktemp("tls")
    cert, key = folder / "cert.pem", folder / "key.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=sisheng"
    names = "-addext subjectAltName=IP:127.0.0.1"
    command = [program("openssl"), *f"{options} {names}".split(), "-keyout", key, "-out", cert]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key
