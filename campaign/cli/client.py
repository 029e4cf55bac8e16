"""A small client of the API, on the standard library."""

import json
import secrets
import sys
import time
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

from scoring.sources import Source

_PAUSES = (1, 2, 4, 8, 15)
_LONGEST_PAUSE = 120
_TIMEOUT = 300
_PASSING = {429, 500, 502, 503, 504}


class SiteError(Exception):
    """The site gave no answer that the API would give."""


class RefusalError(Exception):
    def __init__(self, status: int, error: Mapping[str, Any]) -> None:
        super().__init__(error["message"])
        self.status, self.code, self.problems = status, error["code"], error["problems"]


class _PassingError(SiteError):
    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.pause = min(int(retry_after), _LONGEST_PAUSE) if retry_after.isdecimal() else None


class _NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any) -> None:
        """Following one would hand the token to whichever host it names."""


class Client:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._token, self._opener = url, token, build_opener(_NoRedirects)

    def get(self, path: str) -> Any:
        return self._ask(path)[1]

    def post(self, path: str, body: object) -> Any:
        return self._ask(path, json.dumps(body).encode(), "application/json")[1]

    def upload(self, path: str, file: Source, fields: Mapping[str, object]) -> tuple[int, Any]:
        """Also returns the status."""
        boundary = secrets.token_hex(16)
        name = "".join(each if each.isprintable() and each not in '"\\' else "_" for each in file.name)
        parts = [(f'name="{key}"', str(value).encode(errors="replace")) for key, value in fields.items()]
        parts.append((f'name="file"; filename="{name}"', file.data))
        body = b"".join(
            f"--{boundary}\r\nContent-Disposition: form-data; {about}\r\n\r\n".encode() + data + b"\r\n"
            for about, data in parts
        )
        return self._ask(path, body + f"--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}")

    def _ask(self, path: str, body: bytes | None = None, content_type: str = "") -> tuple[int, Any]:
        """Any request can be sent again: the site counts a repeated upload once."""
        headers = {"Authorization": f"Bearer {self._token}", "User-Agent": "joute"}
        request = Request(f"{self._url}/api/v1{path}", body, headers | ({"Content-Type": content_type} if body else {}))
        for usual in _PAUSES:
            try:
                return self._send(request)
            except _PassingError as error:
                pause = usual if error.pause is None else error.pause
                print(f"joute: {error} Trying again in {pause} s.", file=sys.stderr)
                time.sleep(pause)
        return self._send(request)

    def _send(self, request: Request) -> tuple[int, Any]:
        try:
            try:
                response = self._opener.open(request, timeout=_TIMEOUT)
            except HTTPError as refusal:
                response = refusal
            with response:
                status, headers, content = response.status, response.headers, response.read()
        except (OSError, HTTPException) as error:
            raise _PassingError(f"{self._url} did not answer ({getattr(error, 'reason', error)}).") from error
        if status in _PASSING:
            raise _PassingError(f"{self._url} answered {status}.", headers.get("Retry-After", ""))
        if 300 <= status < 400:
            raise SiteError(f"{self._url} redirects to {headers['Location']}. If that is the site, give it as --url.")
        try:
            data = json.loads(content)
            if status >= 400:
                raise RefusalError(status, data)
        except (ValueError, KeyError, TypeError) as error:
            raise SiteError(f"{self._url} answered {status}, and not as Joute's API does. Check --url.") from error
        return status, data
