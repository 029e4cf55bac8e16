"""What a kind of task declares. Its forms, leaderboard, downloads and command line follow from this alone."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from scoring.kinds.options import Option, Options, Preset, Scope, Value
from scoring.notes import Note, Notes, UnusableInputError, translatable
from scoring.sources import Source

if TYPE_CHECKING:
    from scoring.significance.items import Array, ItemsByView

Metrics = dict[str, float | None]
ReferenceFiles = Mapping[str, Sequence[Source]]
ReferenceT = TypeVar("ReferenceT")
RunT = TypeVar("RunT")


class Metric(NamedTuple):
    name: str
    label: str
    is_rate: bool = True
    higher_is_better: bool = True
    decimals: int | None = None
    """How many decimals people see. By default a rate's percentage has one, and a count has those that it needs."""


class Measure(NamedTuple):
    """Metrics that are read together, such as those of one matching rule. A leaderboard shows one measure."""

    name: str
    label: str
    help: str
    metrics: tuple[Metric, ...]
    ranked_by: Metric
    precision_and_recall: tuple[Metric, Metric] | None = None
    """The two rates that go with the one that ranks."""
    details: tuple[Metric, ...] = ()
    """Those of its metrics that a leaderboard leaves to each run's own page."""

    @property
    def highlights(self) -> list[Metric]:
        """The metrics that can share a chart's axis with the one that ranks."""
        if self.precision_and_recall:
            return [*self.precision_and_recall, self.ranked_by]
        return [metric for metric in self.metrics if metric.is_rate] if self.ranked_by.is_rate else [self.ranked_by]

    @property
    def columns(self) -> list[Metric]:
        """The most telling first, since a phone shows only a few without scrolling."""
        metrics = dict.fromkeys([self.ranked_by, *self.highlights, *self.metrics])
        return [metric for metric in metrics if metric not in self.details]

    @property
    def ranking_key(self) -> str:
        return self.key(self.ranked_by)

    def key(self, metric: Metric) -> str:
        return f"{self.name}.{metric.name}"


class View(NamedTuple):
    """What a leaderboard is about, such as one reference or one scenario. A secret view is as secret as the gold."""

    name: str
    label: str
    secret: bool = False
    definition: str = ""
    """What the scorer needs to know of it, such as a mask."""

    def signed(self, signature: str) -> str:
        return f"{signature}|view:{self.definition}" if self.definition else signature


class ReferenceRole(NamedTuple):
    """One of the files that an organiser gives: `--NAME` on the command line, a file field in the site."""

    name: str
    label: str
    help: str
    required: bool = True
    many: bool = False
    is_signed: bool = True
    """False for a file that changes no figure."""
    is_public: bool = False
    """Participants may read it, like a taxonomy."""


class StoredReferenceError(Exception):
    """A track's reference can no longer be read. Its problems would quote it, so no participant is told them."""


class Kind(ABC, Generic[ReferenceT, RunT]):
    name: str
    label: str
    description: str
    run_help: str
    version: int
    """Rises when, and only when, the same files would get other figures."""
    reference_roles: tuple[ReferenceRole, ...]
    measures: tuple[Measure, ...]
    headline: Measure
    options: tuple[Option, ...] = ()
    presets: Mapping[str, Preset] = {}
    view_noun = translatable("Reference")
    handouts: Mapping[str, str] = {}
    """The forms in which handout() gives participants the text to work on: each extension with its label."""
    commands = "scoring.cli.commands"
    """The module whose `Commands` serve `joute score` and its like."""
    site_package = ""
    """The package that holds the kind's own pages, API routes, templates and demo, if it has any."""
    annotator_role: ReferenceRole | None = None
    """The reference role for which each annotator hands in one file. A kind with none has no annotators."""
    has_statistics = False
    """A kind with statistics implements count_items(), and gets intervals, paired tests and `joute compare`."""
    statistics_help = ""
    """This tells readers what count_items() takes as items, and what variation that leaves out."""

    @abstractmethod
    def read_reference(self, files: ReferenceFiles, options: Options, notes: Notes) -> ReferenceT:
        """Raises UnusableInputError. It is given the measure's options only, and its notes reach organisers only."""

    @abstractmethod
    def read_run(self, source: Source, options: Options, notes: Notes) -> RunT:
        """Raises UnusableInputError. The notes reach the participant, which is why the reference is not at hand."""

    @abstractmethod
    def views(self, reference: ReferenceT) -> list[View]:
        """The first is the main one, and is never secret."""

    @abstractmethod
    def score(self, reference: ReferenceT, run: RunT, views: Sequence[View], options: Options) -> dict[str, Metrics]:
        """For each view's name, the value of each measure's keys. An undefined rate is None.

        An UnusableInputError reaches the participant, so it must not quote the reference.
        """

    def count_items(self, reference: ReferenceT, run: RunT, views: Sequence[View], options: Options) -> "ItemsByView":
        """Return the statistics of each item, for each view and each metric that can rank under any options."""
        raise NotImplementedError

    def metric_from_sums(self, key: str, sums: "Array") -> "Array":
        """Compute a metric from its items' summed statistics. By default it is an F from four counts.

        `sums` has a row for each statistic and a column for each resample. Return one value for each column, with NaN
        where the metric is undefined.
        """
        from scoring.significance.items import f_from_sums

        return f_from_sums(sums)

    def with_options(self, options: Options) -> "Kind[ReferenceT, RunT]":
        """The kind whose `measures` and `headline` rank runs as the options of Scope.RANKING ask."""
        return self

    def check_alone(self, reference: ReferenceT, run: RunT, options: Options, notes: Notes) -> None:
        """The command line's checks of a run against the reference, which they may quote."""

    def check_in_campaign(self, reference: ReferenceT, run: RunT, options: Options, notes: Notes) -> None:
        """A campaign's checks. They reach the participant, so they may tell no more than the handouts do."""

    def own_view(self, files: ReferenceFiles, options: Options) -> View | None:
        """The view that a run's options ask for. In a campaign it becomes one more for all runs.

        It needs the public files only. Raises UnusableInputError.
        """
        return None

    def explain(self, option: Option, value: str, files: ReferenceFiles) -> list[Note]:
        """What the value of an option that `is_checked` means, given the public files. Raises UnusableInputError."""
        raise NotImplementedError

    def handout(self, extension: str, files: ReferenceFiles) -> str:
        raise NotImplementedError

    def check_files(self, files: ReferenceFiles, source: Source, options: Options, notes: Notes) -> None:
        """An upload to a campaign. Raises UnusableInputError."""
        self.own_view(files, options)
        run = self.read_run(source, options, notes)
        with suppress(StoredReferenceError):  # the run is not to blame, and scoring will report it
            self.check_in_campaign(self.stored_reference(files, options), run, options, notes)

    def score_files(
        self, files: ReferenceFiles, source: Source, views: Sequence[View], options: Options
    ) -> dict[str, Metrics]:
        """In a campaign. The run is checked again, since the track may have changed."""
        reference, run = self.stored_reference(files, options), self.read_run(source, options, Notes())
        self.check_in_campaign(reference, run, options, Notes())
        return self.score(reference, run, views, options)

    def check_reference(self, files: ReferenceFiles, options: Options, notes: Notes) -> list[View]:
        """An organiser's upload. Raises UnusableInputError."""
        return self.views(self.read_reference(files, options, notes))

    def stored_reference(self, files: ReferenceFiles, options: Options) -> ReferenceT:
        try:
            return self.read_reference(files, self.values(options, Scope.MEASURE), Notes(is_gathering=True))
        except UnusableInputError as error:
            raise StoredReferenceError from error

    @property
    def public_roles(self) -> list[ReferenceRole]:
        return [role for role in self.reference_roles if role.is_public]

    def measures_by_metrics(self) -> dict[tuple[Metric, ...], list[Measure]]:
        """Measures that have the same metrics can be rows of one table."""
        groups: dict[tuple[Metric, ...], list[Measure]] = {}
        for measure in self.measures:
            groups.setdefault(measure.metrics, []).append(measure)
        return groups

    def options_in(self, *scopes: Scope) -> list[Option]:
        return [option for option in self.options if option.scope in scopes]

    def values(self, given: Options, *scopes: Scope) -> dict[str, Value]:
        """The given values of the options in these scopes (in all, if none is named), with defaults for the rest."""
        return {option.name: given.get(option.name, option.default) for option in self.options_in(*scopes or Scope)}

    def signature(self, files: ReferenceFiles, options: Options) -> str:
        """Two scores in one view can be compared when their signatures are equal."""
        parts = [f"{self.name}:{self.version}"]
        for option in self.options_in(Scope.MEASURE):
            if not option.lists_views and (value := options.get(option.name, option.default)) is not None:
                parts.append(f"{option.name}:{value}")
        for role in sorted(role.name for role in self.reference_roles if role.is_signed):
            if digests := sorted(hashlib.sha256(source.data).digest() for source in files.get(role, ())):
                parts.append(f"{role}:{hashlib.sha256(b''.join(digests)).hexdigest()[:12]}")
        return "|".join(parts)
