"""Term lists of known standing. Against the best, `close` differs in two terms, and `weak` in thirty."""


def terms(stop, start=0):
    return "\n".join(f"term{number}" for number in range(start, stop))


GOLD = terms(50)
LISTS = {"best": terms(40), "close": terms(38), "weak": terms(10)}
