import argparse
import json
import shlex
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from campaign.cli.systems import UnusableSystemError, add_system_arguments, system_from
from campaign.cli.systems.calling import MOST_FIRST_FAILURES
from tests.support.processes import free_port

FUNCTIONS = """
import dataclasses, enum, os, time

@dataclasses.dataclass
class Frame:
    intent: object
    size: object

def parse(text):
    print("thinking")
    os.write(1, b"deep in a library")
    if text == "hang":
        time.sleep(60)
    if text == "crash":
        os._exit(7)
    return {"object": object(), "long": "a" * 30_000}.get(text, text.upper())

async def typed(text):
    import numpy
    return Frame(enum.Enum("Intent", {"GO": "go"}).GO, {"n": numpy.int64(2), "p": numpy.array([0.5, numpy.nan])})
"""
COMMAND = """
import json, sys, time
mode, answers = sys.argv[1], []
if mode == "banner":
    print("Loading")
for line in sys.stdin:
    text = json.loads(line)["text"] if line[0] == "{" else line.strip()
    print("working on", text, file=sys.stderr)
    if text == "crash":
        sys.exit(7)
    if text == "quit":
        sys.exit(0)
    if text == "hang":
        time.sleep(60)
    answer = {"garble": "{oops"}.get(text, json.dumps(text.upper()))
    if text != "skip":
        answers.append(answer) if mode == "batch" else print(answer)
for answer in answers:
    print(answer)
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "nlu.py").write_text(FUNCTIONS)
    (tmp_path / "program.py").write_text(COMMAND)


def answers(flags, texts):
    """Each text's output, or the cause of its failure."""
    parser = argparse.ArgumentParser()
    add_system_arguments(parser)
    with system_from(parser, parser.parse_args(flags)) as system:
        replies = {each.id: each for each in system.replies((f"n{at}", text) for at, text in enumerate(texts))}
    return [replies[f"n{at}"].failure or replies[f"n{at}"].output for at in range(len(texts))]


def command(mode, *flags):
    return ["--command", shlex.join([sys.executable, "-S", "program.py", mode]), *flags]


def test_function_may_print_hang_crash_or_return_what_cannot_be_kept(capsys):
    texts = ["é", "hang", "crash", "object", "long", "z"]
    first, hang, crash, odd, long, last = answers(["--python", "nlu:parse", "--timeout", "1", "--jobs", "2"], texts)
    assert (first, last) == ("É", "Z")
    assert ("timed out" in hang, "status 7" in crash, "class object" in odd, "--select" in long) == (True,) * 4
    out, err = capsys.readouterr()
    assert (out, "thinking" in err) == ("", True)


def test_function_may_be_async_and_return_typed_objects():
    assert answers(["--python", "nlu.py:typed"], ["a"]) == [{"intent": "go", "size": {"n": 2, "p": [0.5, None]}}]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--python", "absent:parse"], "No module named 'absent'. Joute looked in the current folder"),
        (["--python", "nlu:pars"], "no attribute 'pars'"),
        (["--command", "./absent"], "cannot be started"),
        (command("banner", "--plain"), "more lines"),
        (command("stream"), "fewer lines"),
    ],
)
def test_system_that_cannot_start_or_is_out_of_step_stops_the_run(flags, cause):
    with pytest.raises(UnusableSystemError, match=cause):
        answers(flags, ["a", "b"] if "--plain" in flags else ["a", "skip", "b"])


@pytest.mark.parametrize("mode", ["stream", "batch"])
def test_command_fails_only_on_the_utterances_at_fault(mode):
    found = answers(command(mode), ["a", "b", "crash", "c", "garble", "d", "quit", "é"])
    assert [found[at] for at in (0, 1, 3, 5, 7)] == [*"ABCDÉ"]
    assert "status 7 without answering. It last said: working on crash" in found[2]
    assert ("not a line of JSON" in found[4], "status 0" in found[6]) == (True, True)


def test_command_goes_on_after_a_timeout():
    assert [each[:12] for each in answers(command("stream", "--timeout", "1"), ["a", "hang", "b"])] == [
        "A",
        "It timed out",
        "B",
    ]


def test_command_takes_more_input_than_a_pipe_holds_and_its_echoed_id_is_dropped():
    texts = [f"{number} {'é' * 100}" for number in range(1000)]
    assert answers(["--command", "cat", "--plain"], texts) == texts
    assert answers(["--command", "cat"], ["a"]) == [{"text": "a"}]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = {"body": body, "key": self.headers["X-Key"]}
        if self.path == "/model/parse":
            entity = {"entity": "city", "value": "Tours", "role": "to", "start": 5, "confidence_entity": 0.9}
            reply = {**body, "intent": {"name": "go", "confidence": 0.8}, "entities": [entity], "intent_ranking": []}
        if body.get("text") == "hang":
            self.rfile.read(1)  # until the client gives up
            return
        self.send_response(500 if body.get("text") == "error" else 200)
        self.end_headers()
        self.wfile.write(b"<html>" if body.get("text") == "page" else json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("body", ['{"q": ["{text}"]}', '{"q": [{text}]}'])
def test_endpoint_gets_the_text_as_a_json_value_and_the_headers(url, body):
    flags = ["--http", url, "--body", body, "--header", "X-Key: a:b", "--select", "{said: body.q[0], key: key}"]
    assert answers(flags, ['un "é" \\']) == [{"said": 'un "é" \\', "key": "a:b"}]


def test_rasa_preset_keeps_the_intent_and_the_entities(url):
    assert answers(["--http", url, "--preset", "rasa"], ["pour Tours"]) == [
        {"intent": "go", "entities": [{"entity": "city", "value": "Tours", "role": "to"}]}
    ]
    assert "lacks the intent" in answers(["--http", f"{url}/other", "--preset", "rasa"], ["a"])[0]


def test_endpoint_failures_have_their_causes(url):
    error, page, hang, fine = answers(["--http", url, "--timeout", "1"], ["error", "page", "hang", "a"])
    assert ("answered 500" in error, "neither JSON" in page, "timed out" in hang) == (True,) * 3
    assert fine["body"] == {"text": "a"}


def test_endpoint_that_is_down_is_given_up_and_its_token_is_not_told():
    found = answers(["--http", f"http://127.0.0.1:{free_port()}/?token=secret"], ["a"] * (MOST_FIRST_FAILURES + 1))
    assert ("Is the system running?" in found[0], "not called" in found[-1]) == (True, True)
    assert "secret" not in "".join(found)
