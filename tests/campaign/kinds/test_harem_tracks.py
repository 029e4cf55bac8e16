"""The pages and the API of ReRelEM and TEMPO."""

import pytest

from tests.campaign.kinds.test_harem import address
from tests.support import make
from tests.support.api import Caller
from tests.support.forms import soup

PLACES = "[Minho/LOCAL;ID=m] tem [Braga &lt;b>/LOCAL;ID=b;COREL=m;TIPOREL=incluido] e a [Sé/LOCAL;COREL=b;TIPOREL=%s]"
DATE = "Abriu [em Abril/TEMPO TEMPO_CALEND DATA;TEMPO_REF=ABSOLUTO;VAL_NORM=+----%s--T----E--LM-]"


@pytest.fixture
def relations(cast):
    return make.harem_run(cast.team, "rerelem", PLACES % "incluido", PLACES % "ocorre_em")


@pytest.fixture
def times(cast):
    return make.harem_run(cast.team, "tempo", DATE % "04", DATE % "05")


def words(element):
    return " ".join(element.text.split())


def ask(cast, operation, run, **query):
    at = {"campaign": cast.campaign.slug, "team_id": run.team_id, "number": run.number}
    return Caller(cast.organiser).ask(operation, **at, **query).json()["items"]


def test_board_warns_about_recall_and_puts_the_gold_relations_beside_f(client, relations):
    page = soup(client.get(relations.track.get_absolute_url()))
    assert "Recall ignores the entities that it missed" in page.text
    headings = [words(each) for each in page.select(".ranking thead th")]
    assert headings[headings.index("Gold relations in play") - 1].startswith("F")


def test_wrong_relation_leads_to_its_arcs_and_to_what_was_inferred(client_of, cast, relations):
    organiser = client_of(cast.organiser)
    links = soup(organiser.get(address("rerelem_summary", relations))).select("tbody th a")
    assert (len(links), words(links[1])) == (8, "Sé ocorre_em Braga <b>")
    page = soup(organiser.get(links[1]["href"]))
    assert [words(each) for each in page.select(".marked-text small")] == ["1/3", "1/3", "0/4"]
    assert [words(row.select("td")[1]) for row in page.select("#relations tbody tr")] == [
        "Neither stated nor inferred.",
        "Stated.",
        "Neither stated nor inferred.",
        "Inferred, as the inverse of: Minho sede_de Sé",
    ]
    assert [len(page.select(f".arcs .outcome-{name} .inferred")) for name in ("missing", "spurious")] == [1, 1]


def test_api_lists_the_relations_that_the_score_counts(cast, relations):
    counts = [len(ask(cast, "list_relations", relations, show=show)) for show in ("right", "missing", "spurious")]
    assert counts == [2, 4, 4]
    inferred = [each["run"] for each in ask(cast, "list_relations", relations, show="spurious")]
    assert [each["premises"] for each in inferred if each["rule"] == "location"] == [
        [["Minho", "inclui", "Braga <b>"], ["Braga <b>", "sede_de", "Sé"]]
    ]


def test_wrong_date_leads_to_the_field_that_differs(client_of, cast, times):
    organiser = client_of(cast.organiser)
    [link] = soup(organiser.get(address("tempo_summary", times))).select("tbody th a")
    page = soup(organiser.get(link["href"]))
    assert page.select_one(".marked-text .outcome-attributes .in-gold").text == "em Abril"
    assert [each.text for each in page.select(".attribute .total td")] == ["+0.6667", "+0.8750"]
    assert [each.text for each in page.select(".attribute .fw-bold > *")] == ["month", "04", "05", "≠ 0"]


def test_api_lists_the_wrong_attributes(cast, times):
    [wrong] = ask(cast, "list_time_attributes", times, show="wrong")
    assert (wrong["attribute"], wrong["reason"], wrong["score"]) == ("VAL_NORM", "fields", 0.875)
