"""An utterance as the rules see it: its mood, its register, and the places where a speaker can break off."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import Literal

from scoring.challenge.derivations.lexicon import Lexicon, Register, Verb
from scoring.challenge.derivations.words import phrase_end, phrase_key, split_words, value_positions

Mood = Literal["order", "wish", "request", "question", "other"]
_BY_REGISTER = re.compile(r"\{([^{|}]*)\|([^{|}]*)\}")
_FUNCTION_WORDS = ("determiners", "prepositions", "complement_links", "conjunctions", "pronouns", "auxiliaries")


class Utterance:
    def __init__(self, text: str, lexicon: Lexicon, values: Collection[str]) -> None:
        self.text = text
        self.lexicon = lexicon
        self.in_values = value_positions(text, values)
        self.words = split_words(text, lexicon, self.in_values)

    def is_in(self, index: int, *classes: str) -> bool:
        """Tell whether there is a word at this index, and it is in one of these classes."""
        return 0 <= index < len(self.words) and any(
            self.words[index].key in self.lexicon.classes[name] for name in classes
        )

    def is_function_word(self, index: int) -> bool:
        return self.is_in(index, *_FUNCTION_WORDS, "negations") and not self.words[index].protected

    def skip(self, index: int, name: str) -> int:
        """Return the index after the phrase of this class that begins at `index`, or `index` if none does."""
        return phrase_end(self.words, index, self.lexicon.classes[name])

    def has(self, name: str) -> bool:
        return any(self.skip(index, name) > index for index, word in enumerate(self.words) if not word.protected)

    def span(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]

    def is_open(self, index: int) -> bool:
        """Tell whether words can be put between the word at this index and the one before."""
        return 0 < index < len(self.words) and self.words[index].gap.isspace() and not self.words[index].joined

    @cached_property
    def head(self) -> int:
        """The index of the first word after any greeting, filler or "please"."""
        index = 0
        while index < (end := max(self.skip(index, "lead_ins"), self.skip(index, "polite"))) < len(self.words):
            if self.words[end].joined:
                break
            index = end
        return index

    @cached_property
    def start(self) -> int:
        """The index at which words can be said first: after "Hello," but before the "please" of "please play"."""
        return self.head if self.words[self.head].gap.strip() else 0

    @cached_property
    def verb(self) -> Verb | None:
        """The verb that opens the utterance, if it is listed."""
        return self._verb_at(self.head)[0]

    @cached_property
    def verb_end(self) -> int:
        """The index after the opening words that say what is asked, such as "could you show me"."""
        start = end = max(self.skip(self.head, "requests"), self.skip(self.head, "wishes"))
        while self.is_in(start, "pronouns", "polite"):
            start += 1
        verb, verb_end = self._verb_at(start)
        end = verb_end if verb else end
        while end > self.head and self.is_in(end, "particles") and not self.words[end].protected:
            end += 1
        return end

    @cached_property
    def mood(self) -> Mood:
        if any(word.follows_full_stop and not word.protected for word in self.words[self.head + 1 :]):
            return "other"
        if self.skip(self.head, "requests") > self.head:
            return "request"
        if "?" in self.ending or self.skip(self.head, "questions") > self.head:
            return "question"
        if self.verb and self.verb.imperative:
            return "order"
        asks = self.verb_end > self.head or self._later_order or self.is_in(self.head, "implied_wishes")
        return "wish" if asks else "other"

    @cached_property
    def register(self) -> Register | None:
        verb = self.verb or self._later_order
        if verb and verb.register and self.mood != "question":
            return verb.register
        return "informal" if self.has("informal") else "formal" if self.has("formal") else None

    @cached_property
    def ending(self) -> str:
        """The final punctuation, less any that belongs to a word or a value."""
        start = max(
            len(self.text.rstrip(".!?…,;: \u00a0\u202f")), self.words[-1].end, max(self.in_values, default=0) + 1
        )
        return self.text[start:]

    @cached_property
    def is_bare(self) -> bool:
        """Whether it is written as a transcript, to which a rule adds no capital and no comma."""
        return self.text.islower() and not re.search(r"[,.!?]", self.text)

    def phrase_starts(self) -> list[int]:
        """Return the indexes at which the verb's object or a later prepositional phrase begins."""
        starts = [
            index
            for index in range(self.verb_end + 1, len(self.words) - 1)
            if self.is_in(index, "prepositions")
            and not self.words[index].protected
            and not self.is_function_word(index - 1)
            and not self.is_in(index - 1, "leaning")
            and not self.is_in(index + 1, "prepositions", "pronouns", "conjunctions", "polite")
        ]
        is_adverb = self.skip(self.verb_end, "set_phrases") > self.verb_end  # as in "monte un peu le son"
        if (
            self.head < self.verb_end < len(self.words)
            and not is_adverb
            and (self.is_in(self.verb_end, "determiners", "prepositions") or self.words[self.verb_end].protected)
        ):
            starts.append(self.verb_end)
        return [index for index in starts if self.is_open(index)]

    def word_searches(self) -> list[int]:
        """Return the indexes of the words that a speaker may search for, after a determiner or a preposition."""
        return [
            index
            for index in range(self.head + 1, len(self.words))
            if self.is_open(index)
            and self.is_in(index - 1, "determiners", "prepositions")
            and self.is_function_word(index - 1)
            and not self.is_function_word(index)
            and not self.is_in(index, "polite")
        ]

    def retraced(self, index: int, *prepositions: str) -> int:
        """Go back over the determiners and the preposition before a word, which a speaker says again with it."""
        for classes in (["determiners"], ["determiners"], prepositions):
            before = index - 1
            is_part = self.is_open(index) and self.is_in(before, *classes) and self.is_function_word(before)
            if is_part and before >= self.verb_end and not self.words[before].joined:
                index = before
        return index

    def worded(self, phrases: Iterable[str]) -> Iterator[str]:
        """Yield the phrases in the utterance's register, or in both if it shows none."""
        for phrase in phrases:
            if self.register != "formal":
                yield _BY_REGISTER.sub(r"\1", phrase)
            if self.register != "informal":
                yield _BY_REGISTER.sub(r"\2", phrase)

    @cached_property
    def _later_order(self) -> Verb | None:
        """An imperative after a comma, as in "Tomorrow, wake me at six"."""
        verbs = (self._verb_at(index)[0] for index, word in enumerate(self.words) if "," in word.gap)
        return next((verb for verb in verbs if verb and verb.imperative), None)

    def _verb_at(self, index: int) -> tuple[Verb | None, int]:
        verbs = self.lexicon.verbs
        if index == len(self.words) or self.words[index].is_name:
            return None, index
        if (end := phrase_end(self.words, index, verbs)) > index:
            return verbs[phrase_key(self.words[index:end])], end
        # With a pronoun that is not listed, as in "allume-la", the verb still shows the mood and the register.
        verb = verbs.get(self.words[index].key.split("-")[0])
        return verb and verb._replace(infinitive="", opposite=None), index + 1
