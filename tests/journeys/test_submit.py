"""`joute submit` against a real site, and the pages that lead to it."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from campaign.cli.submit import main
from tests.support.processes import clean_environment
from tests.support.site import Visitor, serving

pytestmark = pytest.mark.journey

WITHOUT_DJANGO = "import sys; sys.modules['django'] = None; from campaign.cli import main; sys.exit(main())"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("site")) as started:
        yield started


@pytest.fixture(scope="module")
def person(site):
    gold = site.folder / "gold.txt"
    gold.write_text("ruche\ncouvain\nenfumoir\ncire\n")
    visitor = Visitor(site).sign_up("ana")
    visitor.organise("bees", "terms", reference_gold=gold)
    return visitor


def token_of(visitor):
    visitor.go("/accounts/tokens/").press("Make a token", name="laptop")
    return visitor.page.select_one("#secret")["value"]


def test_runs_are_checked_uploaded_and_scored(site, person, tmp_path, capsys, monkeypatch):
    entrant, run = Visitor(site).sign_up("rui"), tmp_path / "liste d’été.txt"
    monkeypatch.setenv("JOUTE_TOKEN", token := token_of(entrant))
    run.write_text("ruche\n- couvain\nabeille\n")

    def submit(*flags, track="main"):
        status = main(["--url", site.url, "bees", track, str(run), *flags])
        return status, "".join(capsys.readouterr())

    def expect_output(status, text, *flags, **named):
        outcome = submit(*flags, **named)
        assert (outcome[0], text in outcome[1]) == (status, True), outcome

    expect_output(2, "You have no team")
    entrant.go("/c/bees/register/").press("Register the team", name="Lexis", code="LEXI")
    expect_output(0, f"{run}:2: ", "--check")
    expect_output(2, "Give --system NAME to declare one")
    expect_output(2, "no track “other”", track="other")
    expect_output(2, "needs a valid token", "--token", "wrong")

    words = ["submit", "--url", site.url, "bees", "main", run, "--system", "Agent", "--wait"]
    environment = clean_environment(JOUTE_TOKEN=token, PYTHONUTF8=1)
    done = subprocess.run([sys.executable, "-c", WITHOUT_DJANGO, *words], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert b"Run 1 of Agent (version 1) is received" in done.stdout
    assert b"66.7" in done.stdout  # two of three candidates are correct

    expect_output(0, "Run 1 of Agent (version 1) was received earlier")
    expect_output(2, "one of your team's systems: Agent", "--system", "Agnet")
    expect_output(2, "give one of these: 1", "--version", "2")
    expect_output(2, "options.threshold: ", "--option", "threshold=high")
    expect_output(1, f"{run}: ", "--option", "threshold=3")  # a plain list has no scores

    person.go("/c/bees/organise/phases/1/").press("Save the phase", scores_shown="on-release", ranking_shown="never")
    (prompt := tmp_path / "prompt.txt").write_text("Liste les termes.")
    expect_output(0, "hidden until the organisers release them", "--wait", "--prompt", str(prompt), "--comment", "Bis")
    assert "Liste les termes." in entrant.go("/c/bees/teams/1/runs/2/").page.text


@pytest.mark.slow
def test_documentation_page_tries_an_operation_under_the_security_policy(site, person, new_page):
    page, requests = new_page(site), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto("/api/v1/docs")
    page.get_by_text("List campaigns").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"bees"')
    assert [url for url in requests if not url.startswith((site.url, "data:", "blob:"))] == []
