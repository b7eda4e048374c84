"""The server's own key. It lives in the store, so all nodes and all backups are the same server."""

from datetime import UTC, datetime
from typing import Self

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from thieves_protocol.address import OWN_CERTIFICATE_NAME, Address, fingerprint_of
from thieves_protocol.invites import make_id

from ...store import key_of
from ...store.base import Store
from ...store.transaction import Transaction, update


class ServerKey:
    def __init__(self, pem: bytes) -> None:
        key = serialization.load_pem_private_key(pem, None)
        assert isinstance(key, ec.EllipticCurvePrivateKey)
        self.pem = pem
        self.certificate = x509.load_pem_x509_certificate(pem).public_bytes(serialization.Encoding.DER)
        self.fingerprint = fingerprint_of(self.certificate)
        self._key = key

    @classmethod
    async def load(cls, store: Store) -> Self:
        async def find_or_make(records: Transaction) -> bytes:
            (pem,) = await records.read(key_of.SERVER_KEY)
            pem = records.changes[key_of.SERVER_KEY] = pem or _make_pem()
            return pem

        return cls(await update(store, find_or_make))

    def sign(self, text: bytes) -> bytes:
        return self._key.sign(text, ec.ECDSA(hashes.SHA256()))


def is_own_key(pem: bytes) -> bool:
    """Whether this is some server's own key and nothing more, rather than one that its host has bought."""
    try:
        certificates = x509.load_pem_x509_certificates(pem)
    except ValueError:
        return False
    return [it.subject.rfc4514_string() for it in certificates] == [f"CN={OWN_CERTIFICATE_NAME}"]


def _make_pem() -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, OWN_CERTIFICATE_NAME)])
    # Clients know it by its fingerprint, so it never needs to expire.
    certificate = x509.CertificateBuilder(
        name,
        name,
        key.public_key(),
        x509.random_serial_number(),
        datetime(2020, 1, 1, tzinfo=UTC),
        datetime(9999, 1, 1, tzinfo=UTC),
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)


class ServerIdentity:
    """How clients know this server: by its key, and at the address that its invites carry."""

    key: ServerKey  # set when the node starts
    address: Address  # set when it listens
    site: str = ""  # the origin that browsers should use; empty if they cannot reach it

    def secret_id(self, source: bytes) -> str:
        """Every node comes to the same ID, and nobody can guess it, even if they know the source."""
        return make_id(self.key.pem + source)
