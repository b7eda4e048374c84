"""Paths that name no file: a link that has lost its `#` on the way, or a mistake."""

import re
from http import HTTPStatus

from thieves_protocol.errors import BadInput
from thieves_protocol.invites import parse_invite
from thieves_protocol.links import PAGES

from .http import Page

_ESCAPED_MARK = re.compile(r"/+(?:index\.html)?(?:#|%23|%2523)(.*)")
_ROUTE = re.compile(rf"/+((?:{'|'.join(PAGES)})(?![\w-]|\.\w).*)", re.IGNORECASE)
_NOT_FOUND = b"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Nothing is here &middot; Thieves</title>
<main>
<h1>Nothing is here</h1>
<p>This server has no page at that address. If you were sent a link, copy all of it.</p>
<p><a href="/">Go to the home page</a></p>
</main>
"""


def stray_page(target: str) -> Page:
    """`target` is the path and its query."""
    # During an upgrade another node may have the file, so no cache may keep the answer.
    headers = {"Cache-Control": "no-store"}
    if (fragment := _fragment(target)) is not None:
        return Page(HTTPStatus.FOUND, b"", headers | {"Location": f"/#{fragment}"})
    headers |= {"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": "default-src 'none'"}
    return Page(HTTPStatus.NOT_FOUND, _NOT_FOUND, headers, more_follow=True)


def _fragment(target: str) -> str | None:
    if marked := _ESCAPED_MARK.fullmatch(target):
        return marked[1]
    if route := _ROUTE.fullmatch(target):
        return f"/{route[1]}"
    try:
        parse_invite(f"#{target[1:]}")
    except BadInput:
        return None
    return target[1:]
