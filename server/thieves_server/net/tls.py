"""TLS contexts, from a given certificate or the server's own key."""

import ssl
import tempfile
from pathlib import Path

from thieves_protocol.errors import ThievesError

from ..service.accounts.server_key import ServerKey


def own_context(key: ServerKey) -> ssl.SSLContext:
    # The ssl module reads keys only from files. This one is its owner's alone, and gone at once.
    with tempfile.NamedTemporaryFile() as file:
        file.write(key.pem)
        file.flush()
        return given_context(Path(file.name), None)


def given_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    """Raises ThievesError."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        # An empty password, or a key that needs one would wait for it at the terminal.
        context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise ThievesError("--cert and --key must be a matching pair in PEM, with no password") from None
    except OSError as error:
        raise ThievesError(f"cannot read --cert or --key: {error.strerror}") from None
    return context
