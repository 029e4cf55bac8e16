"""Calls a system on the utterances that its designers approved in a site, and gives the site its outputs to judge."""

import sys
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from campaign.cli.client import Client, SiteError
from campaign.cli.offline_run import Run
from campaign.cli.site_access import UsageError, get_or_explain, own_team_id
from campaign.cli.systems import System
from scoring.challenge.items import UtteranceId, Verdict
from scoring.challenge.meaning_texts import read_meaning, write_meaning
from scoring.challenge.meanings import facts_of, without_keys
from scoring.challenge.result_rows import ResultRow
from scoring.notes import Notes, excerpt

WATCH_PAUSE_SECONDS = 10
_BATCH_ITEMS, _BATCH_CHARACTERS = 500, 200_000  # a proxy takes 1 MiB by default


class SiteEntry:
    """One version of one of the caller's systems, in a site's challenge."""

    def __init__(self, client: Client, url: str, campaign: str, name: str | None, label: str) -> None:
        self.client, self._label = client, label
        self._team_path = f"/campaigns/{campaign}/teams/{own_team_id(client, url, campaign)}"
        challenge = f"/campaigns/{campaign}/challenge"
        get_or_explain(client, challenge, f"challenge “{campaign}”")
        own = [each for each in client.get_all(f"{challenge}/systems") if each["you_design"]]
        if not own:
            raise UsageError(f"Your team has no system in this challenge. Declare one at {url}/c/{campaign}/")
        named = [each for each in own if name is None or name.strip().upper() in (each["code"], each["name"].upper())]
        if len(named) != 1:
            raise UsageError(f"Give --system with one of your team's systems: {', '.join(s['code'] for s in own)}.")
        self._id, self.name = named[0]["id"], f"{named[0]['name']} {label}"
        self.path, self._pages = f"{challenge}/systems/{self._id}", f"{url}/c/{campaign}/systems/{self._id}"

    @cached_property
    def version_id(self) -> int:
        """Return the version's id, and add the version if the system lacks it."""
        [system] = [each for each in self.client.get(self._team_path)["systems"] if each["id"] == self._id]
        known = [each for each in system["versions"] if each["label"].casefold() == self._label.casefold()]
        path = f"{self._team_path}/systems/{self._id}/versions"
        return int((known[0] if known else self.client.post(path, {"label": self._label}))["id"])

    @property
    def results_path(self) -> str:
        return f"{self.path}/versions/{self.version_id}/results"

    @property
    def analysis_address(self) -> str:
        return f"{self._pages}/analysis/?version={self.version_id}"

    @property
    def judging_address(self) -> str:
        return f"{self._pages}/results/{self.version_id}/judge/"


class SiteRun:
    def __init__(self, entry: SiteEntry, system: System, ignored: Sequence[str], notes: Notes) -> None:
        self._entry, self._client, self._notes = entry, entry.client, notes
        self._in_site = self._client.get(f"{entry.path}/meanings?page_size=1")["ignored_keys"]
        self.ignored = tuple(sorted({*self._in_site, *ignored}))
        self.run = Run(system, self.ignored)
        self.refused = 0
        self.last_rows: list[ResultRow] = []
        self._initial_texts: dict[int, str] = {}
        self._called: set[tuple[str | int, str]] = set()

    def once(self) -> int:
        """Call the system on what it has not been given yet, and upload the outputs. Return how many there were."""
        results_path = self._entry.results_path  # a version that is refused must cost no call
        self._take_meanings()
        approved = self._client.get_all(f"{self._entry.path}/utterances", "state=approved")
        new = [each for each in approved if (each["name"], each["revision"]["text"]) not in self._called]
        for each in new:
            self.run.replies.pop(each["name"], None)  # it may be for an earlier wording
        self.last_rows = [ResultRow(_id_of(each), each["revision"]["text"]) for each in new]
        self.run.call({}, self.last_rows, is_guarded=False)
        if self.ignored != tuple(self._in_site):
            self._client.patch(f"{self._entry.path}/meanings", {"ignored_keys": self.ignored})
            self._in_site = self.ignored
        outputs = [
            {"utterance_id": each["id"], "revision": each["revision"]["number"], "output": write_meaning(reply.output)}
            for each in new
            if (reply := self.run.replies.get(each["name"])) and not reply.failure
        ]
        for batch in _batches(outputs):
            self._tell_of_refusals(self._client.post(results_path, {"judgements": batch})["changes"])
        self._called.update((each["name"], each["revision"]["text"]) for each in new)
        return len(outputs)

    def watch(self) -> None:
        """Go on as utterances are approved, until Ctrl-C. The site may be out of reach for a while."""
        print(f"joute: Waiting for approved utterances. Ctrl-C stops. {self._entry.analysis_address}", file=sys.stderr)
        while not self.run.is_interrupted:
            try:
                time.sleep(WATCH_PAUSE_SECONDS)
                if count := self.once():
                    print(f"joute: New outputs uploaded: {count}.", file=sys.stderr)
            except SiteError as error:
                print(f"joute: {error} Trying again in {WATCH_PAUSE_SECONDS} s.", file=sys.stderr)
            except KeyboardInterrupt:
                return

    def results(self) -> list[ResultRow]:
        """Return the version's results as the site has them, with the verdicts that people gave."""
        return list(map(self._row, self._client.get_all(self._entry.results_path)))

    def _take_meanings(self) -> None:
        """Give each initial utterance that has no expected meaning the system's own output."""
        initials = self._client.get_all(f"{self._entry.path}/meanings")
        self._initial_texts = {each["number"]: each["text"] for each in initials}
        lacking = [(each["number"], each["text"]) for each in initials if each["text"] and not each["meanings"]]
        new = [pair for pair in lacking if pair not in self._called]
        self.run.call({text: number for number, text in new}, [], is_guarded=len(new) == len(initials))
        outputs, taken = self.run.initial_outputs(), []
        for number, text in new:
            if text in outputs and facts_of(outputs[text], self.ignored):
                taken.append({"number": number, "meanings": [without_keys(outputs[text], ())]})
            elif text in outputs:
                template = (
                    "The output for the initial utterance “%(text)s” is empty, so its rewrites wait for a person."
                )
                self._notes.warn("empty-meaning", template, "joute", text=excerpt(text))
        if taken and not self.run.is_interrupted:
            for batch in _batches(taken):
                self._client.patch(f"{self._entry.path}/meanings", {"initials": batch})
            print(
                f"joute: Initial utterances whose output is now their expected meaning: {len(taken)}. "
                "Read these under Meanings in the site.",
                file=sys.stderr,
            )
        self._called.update(new)

    def _tell_of_refusals(self, changes: list[Any]) -> None:
        for change in changes:
            if change["outcome"] == "refused":
                self.refused += 1
                print(f"{change['name']}: {change['remarks'][0]['message']}", file=sys.stderr)

    def _row(self, listed: Any) -> ResultRow:
        revision, result = listed["revision"], listed["result"] or {}
        reply = self.run.replies.get(listed["name"])
        return ResultRow(
            _id_of(listed),
            revision["text"],
            tuple(revision["labels"]),
            self._initial_texts.get(listed["initial"], ""),
            revision["number"],
            listed["acceptable_meanings"],
            listed["meaning_changes"],
            listed["is_suggested"],
            self.ignored,
            has_output=bool(result.get("output")),
            output=read_meaning(result["output"]) if result.get("output") else None,
            verdict=Verdict(result["verdict"]) if result.get("verdict") else None,
            note=result.get("note") or (reply.failure if reply else ""),
            is_automatic=result.get("is_automatic", False),
        )


def _id_of(utterance: Any) -> UtteranceId:
    team, _, tag = utterance["name"].rpartition("/")
    return UtteranceId(team, *map(int, tag.split(".")))


def _batches(items: Sequence[object]) -> Iterator[Sequence[object]]:
    longest = max((len(str(each)) for each in items), default=1)
    size = max(1, min(_BATCH_ITEMS, _BATCH_CHARACTERS // longest))
    return (items[start : start + size] for start in range(0, len(items), size))
