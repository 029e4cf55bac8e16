"""A kind's options, as data from which the site builds form fields and the command line builds flags."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from scoring.formats.text import DETECT, ENCODINGS
from scoring.notes import translatable

Value = str | int | float | bool | None
Options = Mapping[str, Value]


class Scope(Enum):
    MEASURE = auto()
    """Set by the organiser. Part of the signature: a change scores every run again."""
    INTAKE = auto()
    """Set by the organiser. Says how uploads are read, so each run keeps the value that it was accepted under."""
    RANKING = auto()
    """Set by the organiser. Says how runs are ranked. It changes no stored score, and is not in the signature."""
    RUN = auto()
    """Set by the participant, for one run."""


class Option(NamedTuple):
    name: str
    label: str
    help: str
    scope: Scope
    value_type: type[str] | type[int] | type[float] | type[bool] = str
    default: Value = None
    choices: Mapping[str, str] = {}
    minimum: int | None = None
    lists_views: bool = False
    """It has a line for each view, or a flag for each. It changes no view's figures, so it is not in the signature."""
    is_checked: bool = False
    """Kind.explain() can say what a value means while it is being typed."""
    shortcuts: Mapping[str, str] = {}
    """Buttons, each with the lines that it adds."""
    is_prominent: bool = False
    """Most runs need it, so an upload form does not fold it away."""


class Preset(NamedTuple):
    """A usual way to set a track up."""

    label: str
    description: str
    options: Options
    gathers_lists: bool = False
    """Annotators hand in the reference, one list each."""


ENCODING = Option(
    "encoding",
    translatable("Encoding"),
    translatable("Name the file’s encoding only if its accented letters were not recognised."),
    Scope.RUN,
    default=DETECT,
    choices={DETECT: translatable("Recognise it"), **ENCODINGS},
)
