"""`sisheng serve --share`, with 127.0.0.2 standing in for the network's address."""

import os
import re
import shutil
import socket
import subprocess
from datetime import timedelta
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from playwright.sync_api import Error, expect

from sisheng.cli.hosting import certificate, share
from tests.server.process import Server
from tests.server.talk import get, program

ADDRESS = "127.0.0.2"


def shared(home):
    return Server("--share", "--host", ADDRESS, env=os.environ | {"XDG_DATA_HOME": str(home)})


def phone_link(server):
    return re.search(r"http://\S+", server.process.stdout.readline())[0]


def test_a_phone_is_led_from_the_link_to_the_app(playwright, tmp_path):
    store = tmp_path / ".pki/nssdb"
    store.mkdir(parents=True)
    certutil = [program("certutil"), "-d", f"sql:{store}"]
    subprocess.run([*certutil, "-N", "--empty-password"], check=True)
    chromium = {
        "executable_path": shutil.which("chromium"),
        "env": os.environ | {"HOME": str(tmp_path)},
    }

    with shared(tmp_path) as server:
        link = phone_link(server)
        with playwright.chromium.launch(**chromium) as browser:
            page = browser.new_page(**playwright.devices["iPhone 13"])
            page.goto(link)
            expect(page.get_by_text("Certificate Trust Settings")).to_be_visible()
            page = browser.new_page(**playwright.devices["Pixel 7"])
            page.goto(link)
            expect(page.get_by_text("Certificate Trust Settings")).to_be_hidden()
            with page.expect_download() as download:
                page.get_by_role("link", name="save the certificate", exact=True).click()
            download.value.save_as(tmp_path / "saved.crt")
            # The network gets the app over HTTPS alone, and this computer at its usual address.
            assert page.request.get(f"{link.partition('#')[0]}sisheng.js").status == 404
            assert get(server, "/sisheng.js").status == 200
            assert get(server, "/metrics").status == 401
            with pytest.raises(Error, match="CERT_AUTHORITY_INVALID"):
                page.goto(page.locator("#app").get_attribute("href"))

        subprocess.run(
            [*certutil, "-A", "-n", "s", "-t", "C,,", "-i", tmp_path / "saved.crt"], check=True
        )
        with playwright.chromium.launch(**chromium) as browser:
            page = browser.new_page(**playwright.devices["Pixel 7"])
            page.goto(link)
            expect(page.locator("#begin")).to_be_visible()
            assert page.url.startswith(f"https://{ADDRESS}:")
            assert page.evaluate("isSecureContext && Boolean(navigator.mediaDevices)")
        assert (server.stop(), server.log) == (0, "")

    kept = {path.name: path.read_bytes() for path in (tmp_path / "sisheng/share").iterdir()}
    with shared(tmp_path) as again:
        assert phone_link(again).partition("#")[2] == link.partition("#")[2]
    for path in (tmp_path / "sisheng/share").iterdir():
        assert (path.read_bytes(), path.stat().st_mode & 0o077) == (kept[path.name], 0)


def test_the_authority_can_vouch_for_no_other_site(tmp_path, monkeypatch):
    keys, generate = [], ec.generate_private_key
    monkeypatch.setattr(ec, "generate_private_key", lambda c: keys.append(generate(c)) or keys[-1])
    authority = certificate.authority_for(ADDRESS, tmp_path / "chain.pem")
    stored, (signer, key) = (tmp_path / "chain.pem").read_bytes(), keys
    formats = certificate.serialization
    assert stored.count(b"BEGIN PRIVATE KEY") == 1
    assert formats.load_pem_private_key(stored, None).public_key() != authority.public_key()
    ours, _ = x509.load_pem_x509_certificates(stored)
    assert ours.not_valid_after_utc - ours.not_valid_before_utc <= timedelta(days=825)

    # Even someone who had caught the authority's key could not.
    (tmp_path / "authority.pem").write_bytes(authority.public_bytes(formats.Encoding.PEM))
    issuer = authority.subject.rfc4514_string().removeprefix("CN=")

    def verifies(name):
        draft = certificate._draft("forged", issuer, key, signer, "digital_signature")
        forged = draft.add_extension(x509.SubjectAlternativeName([name]), False)
        pem = forged.sign(signer, certificate.hashes.SHA256()).public_bytes(formats.Encoding.PEM)
        command = [
            program("openssl"),
            "verify",
            "-x509_strict",
            "-CAfile",
            tmp_path / "authority.pem",
        ]
        return subprocess.run(command, input=pem, capture_output=True).returncode == 0

    assert verifies(x509.IPAddress(certificate.ip_address(ADDRESS)))
    assert not verifies(x509.IPAddress(certificate.ip_address("127.0.0.3")))
    assert not verifies(x509.IPAddress(certificate.ip_address("::1")))
    assert not verifies(x509.DNSName("bank.example"))


def test_the_wifi_address_is_preferred_to_a_virtual_one(monkeypatch):
    cards = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "vboxnet0": "192.168.56.1"}
    cards |= {"wlan0": "10.1.2.3", "eth0": "192.168.1.9", "eth1": "169.254.3.3"}
    addresses = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in cards.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in cards}
    monkeypatch.setattr(share.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(share.psutil, "net_if_stats", lambda: states)
    assert share.network_addresses() == ["10.1.2.3", "192.168.56.1", "172.17.0.1"]
