"""What every connection to a service shares: whom it trusts, when it skips the proxy, and how long it waits."""

import ipaddress
import os
import ssl
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from math import isfinite

LONGEST_WAIT = 20  # seconds, within a tool's usual time-out
_DEEPEST_CAUSE = 8
# These say that a connection broke or stalled, and nothing of how it was secured.
_NOT_ABOUT_TRUST = (ssl.SSLWantReadError, ssl.SSLWantWriteError, ssl.SSLEOFError, ssl.SSLZeroReturnError)


def certificates() -> ssl.SSLContext:
    """The system's store, and whatever OpenSSL's own variables add to it."""
    return _context(os.environ.get("SSL_CERT_FILE") or None, os.environ.get("SSL_CERT_DIR") or None)


@cache
def _context(file: str | None, folder: str | None) -> ssl.SSLContext:
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if file or folder:
        with suppress(OSError):  # a file that cannot be read adds no trust, which the handshake then reports
            context.load_verify_locations(file, folder)
    return context


def is_loopback(host: str) -> bool:
    """A proxy would take such a host for its own machine."""
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return f".{host.lower()}".rstrip(".").endswith(".localhost")


def tls_fault(error: BaseException | None) -> str | None:
    """Why a secure connection could not be set up, if that is behind `error`."""
    for _ in range(_DEEPEST_CAUSE):
        if isinstance(error, ssl.SSLError) and not isinstance(error, (*_NOT_ABOUT_TRUST, ssl.SSLSyscallError)):
            reason = getattr(error, "verify_message", None) or getattr(error, "reason", None) or error
            return str(reason).replace("_", " ").lower().rstrip(".")
        error = error and (error.__cause__ or error.__context__)
    return None


def tls_advice(fault: str) -> str:
    return f"TLS failed ({fault}). Check the address, and add its authority to the system's store or SSL_CERT_FILE"


def retry_after(header: str) -> float | None:
    """The seconds that a `Retry-After` header asks for, as a number or a date."""
    with suppress(ValueError):
        return max(0.0, seconds) if isfinite(seconds := float(header)) else None
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
