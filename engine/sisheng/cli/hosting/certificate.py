"""A certificate that phones accept for this computer's address, and for nothing else.

Phones trust only an authority. Ours is confined to the one address by name constraints, and its
key signs one certificate and is never stored, so nobody can make it vouch for another.
"""

import secrets
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from sisheng.storage import write_whole

LIFETIME = timedelta(days=820)  # iOS refuses over 825
RENEW_BEFORE = timedelta(days=14)
_PEM = serialization.Encoding.PEM
_USES = "digital_signature content_commitment key_encipherment data_encipherment key_agreement"
_USES += " key_cert_sign crl_sign encipher_only decipher_only"


def authority_for(address: str, path: Path) -> x509.Certificate:
    """The authority behind the key and chain in `path`, which are made if none there will do."""
    with suppress(OSError, ValueError):
        _, authority = x509.load_pem_x509_certificates(path.read_bytes())
        if authority.not_valid_after_utc > datetime.now(UTC) + RENEW_BEFORE:
            return authority
    signer, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    # Phones list authorities by name, and an outdated one may still be installed.
    name = f"sisheng on {address} ({secrets.token_hex(2)})"
    # A kind of name that is not mentioned would be free, so host names get one that cannot exist.
    permitted = [x509.IPAddress(ip_network(address)), x509.DNSName("sisheng.invalid")]
    authority = (
        _draft(name, name, signer, signer, "key_cert_sign")
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(x509.NameConstraints(permitted, None), critical=True)
        .sign(signer, hashes.SHA256())
    )
    ours = (
        _draft("sisheng server", name, key, signer, "digital_signature")
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(address))]), False)
        .sign(signer, hashes.SHA256())
    )
    private = key.private_bytes(
        _PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_whole(path, private + ours.public_bytes(_PEM) + authority.public_bytes(_PEM), 0o600)
    return authority


def _draft(
    subject: str,
    issuer: str,
    key: ec.EllipticCurvePrivateKey,
    signer: ec.EllipticCurvePrivateKey,
    use: str,
) -> x509.CertificateBuilder:
    start = datetime.now(UTC) - timedelta(days=1)  # a phone's clock may be behind
    return (
        x509.CertificateBuilder()
        .subject_name(x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, subject)]))
        .issuer_name(x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, issuer)]))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.KeyUsage(**{each: each == use for each in _USES.split()}), True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()), False
        )
    )
