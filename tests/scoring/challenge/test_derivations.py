import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.challenge.derivations import LANGUAGES, PHENOMENA, label_of, phenomenon_of, suggest
from scoring.challenge.derivations.lexicon import read_lexicon
from scoring.challenge.labels import split_labels
from scoring.challenge.wording import LONGEST_TEXT, labels_fault, outside_encoding, text_fault

SAMPLES = {
    "fr": ("Réserve une table à Saint-Étienne pour samedi prochain.", ["saint-étienne", "samedi prochain"]),
    "en": ("Book a café table in New York for next Saturday.", ["new york", "next saturday"]),
    "pt": ("Reserva uma mesa em Viana do Castelo para sábado às 20h.", ["viana do castelo", "sábado"]),
}


def rewrites(text, language, phenomenon, values=()):
    found = []
    while (rewrite := suggest(text, language, phenomenon, seed=len(found), values=values)) not in (None, *found):
        found.append(rewrite)
    return found


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("phenomenon", PHENOMENA)
def test_every_rule_rewrites_and_keeps_the_values(language, phenomenon):
    text, values = SAMPLES[language]
    found = rewrites(text, language, phenomenon, values)
    assert len(found) >= (1 if phenomenon in ("transcript", "missing_accents") else 3)
    for rewrite in found:
        assert rewrite != text
        assert all(value in rewrite.lower() for value in values)
        assert not text_fault(rewrite)
        assert phenomenon == "transcript" or re.fullmatch(r"[A-ZÉ](?!.*(  | ,|,,|\{)).*[.?]", rewrite)


@pytest.mark.parametrize(
    ("language", "phenomenon", "text", "rewrite"),
    [
        ("fr", "hesitation", "Allume la radio.", "Euh, allume la radio."),
        ("fr", "hesitation", "allume la radio", "allume la euh radio"),
        ("fr", "hesitation", "ALLUME LA RADIO", "ALLUME LA, EUH, RADIO"),
        ("fr", "hesitation", "Bonjour, je cherche un hôtel.", "Bonjour, euh, je cherche un hôtel."),
        ("fr", "opening_filler", "Gaston est arrivé ?", "Alors... Gaston est arrivé ?"),
        ("en", "opening_filler", "I lost my card.", "So, I lost my card."),
        ("en", "repetition", "Add milk to my list", "Add milk to my, to my list"),
        ("en", "false_start", "Please cancel it.", "I want... please cancel it."),
        ("pt", "false_start", "Desliga a luz.", "Desl... desliga a luz."),
        ("fr", "self_correction", "Éteins le four.", "Allume, non, éteins le four."),
        ("fr", "self_correction", "Un vol le 12 mars", "Un vol le 11 mars, pardon, le 12 mars"),
        ("en", "self_correction", "Switch the heating off.", "Switch the heating on, I mean, off."),
        ("en", "self_correction", "Weather in Little Rock", "Weather in Boston, sorry, in Little Rock"),
        ("pt", "self_correction", "Chove no sábado?", "Chove no domingo, aliás, no sábado?"),
        ("fr", "interpolation", "Je voudrais une chambre.", "Je voudrais, si possible, une chambre."),
        ("fr", "politeness", "Montre-moi l'agenda !", "Peux-tu me montrer l'agenda ?"),
        ("fr", "politeness", "Où est la gare ?", "Où est la gare, s'il vous plaît ?"),
        ("fr", "politeness", "eteins la radio", "peux-tu éteindre la radio"),
        ("en", "politeness", "Turn on the fan.", "Could you turn on the fan?"),
        ("pt", "politeness", "Abra a porta.", "Pode abrir a porta?"),
        ("pt", "closing_filler", "Abre a porta.", "Abre a porta, está bem?"),
        ("en", "transcript", "Hi, send $1,200.50 to jo@x.org at 7:30!", "hi send $1,200.50 to jo@x.org at 7:30"),
        ("fr", "transcript", "Règle-le à -3,5 °C, d’accord !", "règle-le à -3,5 °c d’accord"),
        ("fr", "missing_accents", "Des œufs à Orléans, près d'ici", "Des oeufs a Orléans, pres d'ici"),
        ("fr", "missing_accents", "Un cafe\u0301", "Un cafe"),
        ("pt", "missing_accents", "Liga à avó", "Liga a avó"),
        ("en", "typing_slip", "Open it", "Oepn it"),
    ],
)
def test_a_rule_offers(language, phenomenon, text, rewrite):
    assert rewrite in rewrites(text, language, phenomenon)


@pytest.mark.parametrize(
    ("language", "phenomenon", "text", "never"),
    [
        ("fr", "politeness", "Ouvre le garage.", "vous|ez"),
        ("fr", "politeness", "Ouvrez le garage.", r"\b(tu|te)\b"),
        ("fr", "politeness", "Note mon rendez-vous.", "vous plaît"),
        ("fr", "politeness", "Ouvre la porte et allume le four.", "ouvrir"),
        ("fr", "politeness", "J'ai perdu ma carte.", "plaît"),
        ("pt", "self_correction", "Amanhã, acorda-me às seis.", "desculpe"),
        ("fr", "interpolation", "Monte un peu le son à 8.", "Monte,"),
        ("pt", "politeness", "Sabes que horas são?", "Desculpe"),
        ("fr", "self_correction", "Le relevé d'avril", "d'(mars|mai|juin|février)"),
        ("fr", "self_correction", "Un train de Lyon à Nantes", "de Nantes|à Lyon"),
        ("fr", "self_correction", "Un taxi demain matin", "aujourd'hui matin"),
        ("en", "self_correction", "Set an alarm on Monday", "a timer|an timer|off"),
        ("en", "self_correction", "Wake me at 23:00", "2[4-9]"),
        ("en", "typing_slip", "Never play Metallica", "^(?!Never .* Metallica$)"),
        ("en", "typing_slip", "play metallica", "^(?!.* metallica$)"),
    ],
)
def test_a_rule_never_offers(language, phenomenon, text, never):
    found = rewrites(text, language, phenomenon)
    assert found
    assert not [rewrite for rewrite in found if re.search(never, rewrite)]


@pytest.mark.parametrize("phenomenon", PHENOMENA)
@pytest.mark.parametrize(
    ("language", "text", "values", "whole"),
    [
        ("fr", "Réserve l'hôtel à La Roche sur Yon à 19 heures 30.", [], ["La Roche sur Yon", "19 heures 30"]),
        ("fr", "Joue l’été à la plage dès lundi", ["L'ÉTÉ À  LA PLAGE"], ["l’été à la plage"]),
        ("en", "Play Lord of the Rings on Monday.", [], ["Lord of the Rings"]),
        ("en", 'Play "back in the night" on Monday.', [], ["back in the night"]),
        (
            "en",
            "Play Panic! at the disco, then Help!",
            ["panic! at the disco", "help!"],
            ["Panic! at the disco", "Help!"],
        ),
        ("en", "Tomorrow order two pizzas", ["tomorrow", "pizza"], ["Tomorrow", "pizzas"]),
    ],
)
def test_values_names_and_numbers_stay_whole(phenomenon, language, text, values, whole):
    for rewrite in rewrites(text, language, phenomenon, values):
        assert all((part.lower() if phenomenon == "transcript" else part) in rewrite for part in whole), rewrite


@pytest.mark.parametrize("phenomenon", ["hesitation", "repetition", "interpolation", "false_start"])
def test_nothing_parts_an_elided_article_from_its_noun(phenomenon):
    found = rewrites("Appelle un taxi pour l'aéroport d’Orly.", "fr", phenomenon)
    assert found
    assert all("l'aéroport d’Orly" in rewrite for rewrite in found)


@pytest.mark.parametrize(
    ("language", "phenomenon", "text"),
    [
        ("en", "missing_accents", "Open the door."),
        ("en", "transcript", "open  the door "),
        ("en", "politeness", "Open the door, please."),
        ("en", "self_correction", "Play Friday On My Mind."),
        ("en", "hesitation", " ?! "),
        ("en", "hesitation", "a" * LONGEST_TEXT),
        ("pt", "transcript", "Não, quero o azul."),
        ("pt", "transcript", "A porta está fechada?"),
        ("fr", "transcript", "Œufs"),
    ],
    ids=lambda argument: argument[:20],
)
def test_a_rule_that_cannot_apply_gives_nothing(language, phenomenon, text):
    assert suggest(text, language, phenomenon) is None


def test_a_seed_gives_the_same_rewrite_everywhere():
    assert [suggest("Allume la radio.", "fr", "hesitation", seed=seed) for seed in (0, 1, -1)] == [
        "Euh, allume la radio.",
        "Allume, euh, la radio.",
        "Allume la, hum, radio.",
    ]


_PIECES = "Allume play liga la the a l' de to à on off lundi Paris 12 3,5 p.m. please œ İ ß ÿ é \u0301 ' \" ( , . ? ! -"
_texts = st.lists(
    st.tuples(st.sampled_from(_PIECES.split()), st.sampled_from([" ", " ", " ", "", "\u00a0"])), max_size=8
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(_texts, st.sampled_from(list(LANGUAGES)), st.integers(0, 7), st.integers(1, 3), st.integers(0, 99))
def test_any_text_keeps_its_value_and_its_encoding(pieces, language, start, length, seed):
    before, value, after = (
        "".join(map("".join, part)) for part in (pieces[:start], pieces[start:][:length], pieces[start:][length:])
    )
    text = f"{before} {value} {after}"
    for phenomenon in PHENOMENA:
        if rewrite := suggest(text, language, phenomenon, seed=seed, values=[value]):
            assert rewrite != text
            assert spaced(value) in spaced(rewrite)
            assert set(outside_encoding(rewrite, "iso-8859-1")) <= set(text)


def spaced(text):
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_every_entry_and_its_own_labels(language):
    lexicon, english = read_lexicon(language), read_lexicon("en")
    for table in ("labels", "phrases", "templates", "classes"):
        assert getattr(lexicon, table).keys() == getattr(english, table).keys()
    assert not outside_encoding(str([lexicon.phrases, lexicon.templates, lexicon.sorts, lexicon.verbs]), "iso-8859-1")
    for phenomenon in PHENOMENA:
        label = label_of(phenomenon, language)
        assert label.isupper()
        assert split_labels(label) == (label,)
        assert not labels_fault([label])
        assert {phenomenon_of(synonym) for synonym in lexicon.labels[phenomenon]} == {phenomenon}


@pytest.mark.parametrize(
    ("label", "phenomenon"),
    [
        ("Hésitations", "hesitation"),
        ("autocorrection", "self_correction"),
        ("faux-départ", "false_start"),
        ("FALSE_STARTS", "false_start"),
        ("fautes de frappe", "typing_slip"),
        ("marqueur d’ouverture", "opening_filler"),
        ("REPETICAO", "repetition"),
        ("CLIVAGE", None),
        ("INCISE + HESITATION", None),
        ("", None),
    ],
)
def test_a_teams_label_names_a_phenomenon(label, phenomenon):
    assert phenomenon_of(label) == phenomenon


def test_value_is_kept_though_the_system_dropped_its_hyphen():
    found = rewrites("Book a top-rated restaurant", "en", "typing_slip", ["top rated"])
    assert found
    assert all("top-rated" in rewrite for rewrite in found)
