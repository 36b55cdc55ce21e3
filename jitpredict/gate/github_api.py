"""Requests to GitHub's REST API. The token goes to that one server, and no error quotes it or a reply."""

import json
import re
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from jitpredict.errors import JitError

_MAX_REDIRECTS, _MAX_PAGES = 5, 100
_NEXT = re.compile(r'<([^<>]*)>;\s*rel="next"')


class Denied(JitError):
    """The token may not do this, or what it asks for is not there. GitHub does not always say which."""


class Api:
    def __init__(self, url: str, token: str) -> None:
        self._url = url.rstrip("/") + "/"
        self._headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "User-Agent": "jitpredict",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        # The usual opener would follow a redirect to any host, with the token.
        self._opener = OpenerDirector()
        for handler in (ProxyHandler(), HTTPHandler(), HTTPSHandler()):
            self._opener.add_handler(handler)

    def call(self, method: str, path: str, data: object = None) -> Any:
        return self._request(method, self._url + path, data)[0]

    def items(self, path: str) -> Iterator[Any]:
        """A list's items. Each page is asked for when it is reached."""
        url = f"{self._url}{path}?per_page=100"
        for _ in range(_MAX_PAGES):
            page, links = self._request("GET", url, None)
            yield from page
            if not (following := _NEXT.search(links)):
                return
            url = urljoin(url, following[1])
        raise JitError(f"GitHub's list has over {_MAX_PAGES} pages")

    def _request(self, method: str, url: str, data: object) -> tuple[Any, str]:
        """The reply and its Link header."""
        body = None if data is None else json.dumps(data).encode()
        for _ in range(_MAX_REDIRECTS):
            if urlsplit(url)[:2] != urlsplit(self._url)[:2]:
                raise JitError("GitHub's reply points to another server, which is not given the token")
            try:
                with self._opener.open(Request(url, body, self._headers, method=method)) as reply:
                    status, headers, content = reply.status, reply.headers, reply.read()
            except (OSError, HTTPException):
                raise JitError("the connection to GitHub failed") from None
            if status in (301, 302, 307, 308):
                url = urljoin(url, headers.get("Location", ""))
            elif status < 300:
                return json.loads(content), headers.get("Link", "")
            elif status == 429 or (status == 403 and b"rate limit" in content.lower()):
                raise JitError("GitHub's rate limit is reached")
            elif status in (403, 404):
                raise Denied(
                    f"GitHub refused the token (HTTP {status}); the job needs `pull-requests: write`,"
                    " which a pull request from a fork does not get"
                )
            else:
                raise JitError(f"GitHub answered with HTTP {status}")
        raise JitError("GitHub redirected the request too often")
