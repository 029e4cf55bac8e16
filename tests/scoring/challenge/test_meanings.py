import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.challenge.meaning_texts import read_meaning, read_typed, write_meaning, write_typed
from scoring.challenge.meanings import best_match, same_facts

TRIP = {"intent": "book", "slots": {"city": "Saint-Étienne", "seats": 2}}
ENTITIES = {"entities": [{"name": "city", "value": "Tours"}, {"name": "day", "value": "lundi"}]}
_TEXTS = st.text('a1 .=é\n{"', max_size=5)
MEANINGS = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | _TEXTS,
    lambda parts: st.lists(parts, max_size=3) | st.dictionaries(_TEXTS, parts, max_size=3),
    max_leaves=6,
)


@pytest.mark.parametrize(
    ("expected", "output", "verdict", "note"),
    [
        (TRIP, {"slots": {"seats": 2.0, "city": " SAINT-E\u0301TIENNE", "day": None}, "intent": "book"}, "correct", ""),
        (TRIP, {**TRIP, "text": "echoed", "slots": {**TRIP["slots"], "confidence": 0.4}}, "correct", ""),
        (TRIP, {"intent": "book", "slots": {"seats": 2}}, "incomplete", "omission slots.city"),
        (TRIP, {"intent": "book", "slots": {"seats": "2", "day": "x"}}, "wrong", "substitution slots.seats"),
        (TRIP, {"intent": "book", "slots": {"day": "x"}}, "wrong", "insertion slots.day"),
        (TRIP, {}, "wrong", "omission intent"),
        ({"intent": "stop", "slots": {}}, {"intent": "stop", "slots": {"a": 1}}, "wrong", "insertion slots.a"),
        (ENTITIES, {"entities": ENTITIES["entities"][::-1]}, "correct", ""),
        (ENTITIES, {"entities": [{"name": "city", "value": "lundi"}]}, "wrong", "substitution entities"),
        (["a", "a"], ["a"], "incomplete", "omission"),
        ("l’heure  juste", "L'heure juste", "correct", ""),
        ("des jeunes", "desjeunes", "wrong", "substitution"),
        ({"on": True}, {"on": 1}, "wrong", "substitution on"),
        ({"level": 0}, {}, "wrong", "omission level"),
    ],
)
def test_verdict_and_note(expected, output, verdict, note):
    match = best_match(output, [expected])
    assert (match.verdict, match.note) == (verdict, note)


def test_best_of_several_meanings_counts_and_keys_can_be_ignored():
    assert best_match({"a": 1}, [{"a": 2}, {"a": 1, "b": 1}]).verdict == "incomplete"
    assert best_match([{"a": 1, "start": 5}], [[{"a": 1, "start": 0}]], ["start"]).verdict == "correct"
    assert best_match("a", []) is None


def test_meanings_are_read_as_people_and_pandas_write_them():
    assert (
        read_typed("intent = book\n\nslots.city = Saint-Étienne \nslots.seats = 2") == TRIP == read_meaning(repr(TRIP))
    )
    assert write_typed(TRIP) == "intent = book\nslots.city = Saint-Étienne\nslots.seats = 2"
    assert read_typed("to = Tours\nto = Blois\nday =") == {"to": ["Tours", "Blois"], "day": ""}
    assert read_meaning("[bruit] to=Tours") == "[bruit] to=Tours"


@given(MEANINGS)
def test_any_meaning_survives_writing_and_reading(meaning):
    assert read_meaning(write_meaning(meaning)) == meaning
    assert same_facts(read_typed(write_typed(meaning)), meaning)
