"""Reading the head of an HTTP request, as RFC 9112 says. Nothing here takes a body, so none is read."""

import re
from http import HTTPStatus

import h11
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHeaderValue
from websockets.http11 import Request

MOST_REQUEST_BYTES = 16 * 1024
_ABSOLUTE = re.compile(r"(?:http|ws)s?://([^/?#]+)/?(.*)", re.IGNORECASE)
_HOST = re.compile(r"(\[[\w:.%]+\]|[\w.~%!$&'()*+,;=-]*)(:\d*)?", re.ASCII)


class Unreadable(Exception):
    def __init__(self, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        self.status = status


class RequestReader:
    """It reads one request, and keeps no more than MOST_REQUEST_BYTES of whatever it is fed."""

    def __init__(self) -> None:
        self.bytes_fed = 0
        self._parser = h11.Connection(h11.SERVER, max_incomplete_event_size=MOST_REQUEST_BYTES - 1)
        self._kept = 0

    @property
    def begun(self) -> bool:
        return self._kept > 0

    @property
    def rest(self) -> bytes:
        """What has not been read as a request's head."""
        return self._parser.trailing_data[0]

    def feed(self, data: bytes) -> None:
        self.bytes_fed += len(data)
        # Empty lines may come before a request.
        if data := (data if self.begun else data.lstrip(b"\r\n"))[: MOST_REQUEST_BYTES - self._kept]:
            self._kept += len(data)
            self._parser.receive_data(data)

    def request(self) -> Request | None:
        """None until its head is whole. Raises Unreadable."""
        try:
            head = self._parser.next_event()
            return _checked(head) if isinstance(head, h11.Request) else None
        except InvalidHeaderValue:
            raise Unreadable from None
        except h11.RemoteProtocolError as error:
            status = HTTPStatus(error.error_status_hint)
            if status == HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE and b"\n" not in self.rest:
                status = HTTPStatus.REQUEST_URI_TOO_LONG
            raise Unreadable(status) from None


def header(request: Request, name: str) -> str:
    """Empty if there is none. Several of one name are joined, as HTTP defines."""
    return ", ".join(request.headers.get_all(name))


def has_body(request: Request) -> bool:
    return "Transfer-Encoding" in request.headers or bool(header(request, "Content-Length").strip("0"))


def _checked(head: h11.Request) -> Request:
    """The target comes out as a path, and the host that an absolute one names takes the place of Host."""
    if not head.http_version.startswith(b"1."):
        raise Unreadable(HTTPStatus.HTTP_VERSION_NOT_SUPPORTED)
    protocol = "HTTP/1.0" if head.http_version == b"1.0" else "HTTP/1.1"
    method, target = head.method.decode(), head.target.decode()
    headers = Headers((name.decode(), value.decode("latin-1")) for name, value in head.headers)
    hosts = headers.get_all("Host")
    if absolute := _ABSOLUTE.fullmatch(target):
        hosts, target = [*hosts, absolute[1]], f"/{absolute[2]}"
        headers.pop("Host", None)
        headers["Host"] = absolute[1]
    has_target = target.startswith("/") or method == "CONNECT" or (method, target) == ("OPTIONS", "*")
    # A proxy might take such a body to end elsewhere, and pass on the rest as a request.
    unclear = "Transfer-Encoding" in headers and ("Content-Length" in headers or protocol == "HTTP/1.0")
    if unclear or not has_target or not all(map(_HOST.fullmatch, hosts)):
        raise Unreadable
    return Request(target, headers, method, protocol)
