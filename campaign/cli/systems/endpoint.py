"""Calls an HTTP endpoint, with a POST of JSON for each utterance."""

import json
from collections.abc import Iterator, Mapping, Sequence

import urllib3

from campaign.cli.client import connection_pool
from campaign.cli.systems.calling import LONGEST_REPLY, Call, Reply, timed_out
from scoring.challenge.meanings import Meaning
from scoring.notes import excerpt

PLACEHOLDER = "{text}"
RASA_PATH = "/model/parse"
_RASA_ENTITY_KEYS = ("entity", "value", "role", "group")


class EndpointCaller:
    def __init__(self, url: str, body: Meaning, headers: Mapping[str, str], timeout: float) -> None:
        self._url, self._body, self._timeout, self._pool = url, body, timeout, connection_pool(url)
        self._headers = urllib3.HTTPHeaderDict({"Content-Type": "application/json", "User-Agent": "joute"})
        self._headers.update(headers)

    def replies(self, calls: Sequence[Call]) -> Iterator[Reply]:
        return (self._reply(*call) for call in calls)

    def close(self) -> None:
        self._pool.clear()

    def _reply(self, call_id: str, text: str) -> Reply:
        try:
            response = self._pool.request(
                "POST",
                self._url,
                body=json.dumps(filled(self._body, text)).encode(),
                headers=self._headers,
                timeout=urllib3.Timeout(total=self._timeout),
                retries=False,  # this also leaves a redirect alone, which would hand the headers to another host
                preload_content=False,
            )
            with response:
                data = response.read(LONGEST_REPLY)
        except urllib3.exceptions.HTTPError as error:
            return Reply(call_id, failure=self._cause(error))
        return _read(call_id, response, data)

    def _cause(self, error: urllib3.exceptions.HTTPError) -> str:
        """Say why there was no answer. Only the host is named, since an address may hold a token."""
        host = urllib3.util.parse_url(self._url).netloc
        if isinstance(error, urllib3.exceptions.NewConnectionError):
            return f"{host} cannot be reached ({getattr(error.__cause__, 'strerror', error)}). Is the system running?"
        if isinstance(error, urllib3.exceptions.TimeoutError):
            return timed_out(self._timeout)
        return f"{host} did not answer ({error})."


def filled(body: Meaning, text: str) -> Meaning:
    if isinstance(body, dict):
        return {key: filled(value, text) for key, value in body.items()}
    if isinstance(body, list):
        return [filled(value, text) for value in body]
    return body.replace(PLACEHOLDER, text) if isinstance(body, str) else body


def rasa_meaning(reply: Meaning) -> Meaning:
    """Keep the intent's name, and each entity's name, value, role and group."""
    try:
        entities = [{key: each[key] for key in _RASA_ENTITY_KEYS if key in each} for each in reply["entities"]]
        return {"intent": (reply["intent"] or {}).get("name"), "entities": entities}
    except (KeyError, TypeError, AttributeError):
        raise ValueError(f"it lacks the intent or the entities that Rasa gives at {RASA_PATH}") from None


def _read(call_id: str, response: urllib3.BaseHTTPResponse, data: bytes) -> Reply:
    if location := response.get_redirect_location():
        return Reply(call_id, failure=f"The endpoint redirects to {location.partition('?')[0]}. Give that as --http.")
    shown = excerpt(data[:1000].decode(errors="replace"))
    if response.status >= 300:
        return Reply(call_id, failure=f"The endpoint answered {response.status}" + (f": {shown}" if shown else "."))
    if len(data) == LONGEST_REPLY:
        return Reply(call_id, failure="The output is too large to be read.")
    try:
        is_text = response.headers.get("Content-Type", "").startswith("text/plain")
        return Reply(call_id, data.decode().strip() if is_text else json.loads(data))
    except (ValueError, RecursionError):
        return Reply(
            call_id, failure=f"The endpoint answered “{shown}”, which is neither JSON nor plain text in UTF-8."
        )
