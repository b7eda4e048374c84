"""What RFC 9110 and RFC 9112 ask of a server, over real connections."""

import http.client
import socket
from email.utils import parsedate_to_datetime

import pytest

from tests.support.servers import Server

HOST = b"Host: localhost\r\n"
GET, POST = (b"%b / HTTP/1.1\r\n%b" % (method, HOST) for method in (b"GET", b"POST"))
WEBSOCKET = (
    b"Upgrade: websocket\r\nConnection: upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n"
)
CASES = {
    "plain": (GET + b"\r\n", 200),
    "empty lines first": (b"\r\n\r\n" + GET + b"\r\n", 200),
    "a later minor version": (b"GET / HTTP/1.2\r\n" + HOST + b"\r\n", 200),
    "a body": (GET + b"Content-Length: 2\r\n\r\nhi", 200),
    "a health check with a body": (b"POST /healthz HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi", 200),
    "a post": (POST + b"Content-Length: 2\r\n\r\nhi", 405),
    "a large post": (POST + b"Content-Length: 2000000\r\n\r\n" + bytes(2_000_000), 405),
    "a chunked post": (POST + b"Transfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n", 405),
    "a post that waits": (POST + b"Content-Length: 2\r\nExpect: 100-continue\r\n\r\n", 405),
    "options": (b"OPTIONS * HTTP/1.1\r\n" + HOST + b"\r\n", 405),
    "absolute": (b"GET http://localhost/version?a HTTP/1.1\r\nHost: other.example\r\n\r\n", 200),
    "absolute with no path": (b"GET HTTP://localhost HTTP/1.1\r\n" + HOST + b"\r\n", 200),
    "absolute and foreign": (b"GET http://other.example/ HTTP/1.1\r\n" + HOST + b"\r\n", 403),
    "absolute with a user": (b"GET http://me@localhost/ HTTP/1.1\r\n" + HOST + b"\r\n", 400),
    "an absolute websocket": (b"GET http://localhost/ HTTP/1.1\r\n" + HOST + WEBSOCKET + b"\r\n", 101),
    "a websocket with a body": (GET + WEBSOCKET + b"Content-Length: 2\r\n\r\nhi", 400),
    "junk": (b"hello\r\n\r\n", 400),
    "TLS": (b"\x16\x03\x01\x02\x00", 400),
    "a target that is no path": (b"GET version HTTP/1.1\r\n" + HOST + b"\r\n", 400),
    "a target that is not ASCII": (b"GET /\xe9 HTTP/1.1\r\n" + HOST + b"\r\n", 400),
    "no host": (b"GET / HTTP/1.1\r\n\r\n", 400),
    "two hosts": (GET + HOST + b"\r\n", 400),
    "a host with a space": (b"GET / HTTP/1.1\r\nHost: local host\r\n\r\n", 400),
    "a space before a colon": (GET + b"Accept : */*\r\n\r\n", 400),
    "a control character": (GET + b"Accept: \x01\r\n\r\n", 400),
    "a negative length": (POST + b"Content-Length: -1\r\n\r\n", 400),
    "two lengths": (POST + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\nhi", 400),
    "a length and chunks": (POST + b"Content-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n", 400),
    "an unknown coding": (POST + b"Transfer-Encoding: other, chunked\r\n\r\n", 501),
    "a long target": (b"GET /" + b"a" * 50_000 + b" HTTP/1.1\r\n" + HOST + b"\r\n", 414),
    "long headers": (GET + b"Cookie: " + b"a" * 50_000 + b"\r\n\r\n", 431),
    "another major version": (b"GET / HTTP/2.0\r\n" + HOST + b"\r\n", 505),
}


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("node")) as server:
        yield server


def answer_to(node, asked, then_end=False):
    with socket.create_connection(("127.0.0.1", node.port)) as link, http.client.HTTPResponse(link) as answer:
        link.sendall(asked)
        if then_end:
            link.shutdown(socket.SHUT_WR)
        answer.begin()
        return answer


@pytest.mark.parametrize(("asked", "status"), CASES.values(), ids=CASES)
def test_every_request_gets_its_status_and_a_date(node, asked, status):
    answer = answer_to(node, asked)
    assert (answer.status, parsedate_to_datetime(answer.headers["Date"]).tzname()) == (status, "UTC")


def test_a_request_that_is_cut_off_is_told_so(node):
    assert answer_to(node, GET, then_end=True).status == 400
