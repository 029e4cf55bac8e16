"""What a kind of task declares. Its forms, leaderboard, downloads and command line follow from this alone."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from scoring.notes import Notes, UnusableInputError
from scoring.options import Option, Options, Scope, Value
from scoring.sources import Source

Metrics = dict[str, float | None]
ReferenceFiles = Mapping[str, Sequence[Source]]
ReferenceT = TypeVar("ReferenceT")
RunT = TypeVar("RunT")


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    is_rate: bool = True
    higher_is_better: bool = True


@dataclass(frozen=True)
class Measure:
    """Metrics that are read together, such as those of one matching rule. A leaderboard shows one measure."""

    name: str
    label: str
    help: str
    metrics: tuple[Metric, ...]
    ranked_by: Metric

    @property
    def highlights(self) -> list[Metric]:
        """The metrics that can share a chart's axis with the one that ranks."""
        return [metric for metric in self.metrics if metric.is_rate] if self.ranked_by.is_rate else [self.ranked_by]

    @property
    def columns(self) -> list[Metric]:
        """The most telling first, since a phone shows only a few without scrolling."""
        return list(dict.fromkeys([self.ranked_by, *self.highlights, *self.metrics]))

    def key(self, metric: Metric) -> str:
        return f"{self.name}.{metric.name}"


@dataclass(frozen=True)
class View:
    """What a leaderboard is about, such as one reference or one scenario. A secret view is as secret as the gold."""

    name: str
    label: str
    secret: bool = False


@dataclass(frozen=True)
class ReferenceRole:
    """One of the files that an organiser gives: `--NAME` on the command line, a file field in the site."""

    name: str
    label: str
    help: str
    required: bool = True
    many: bool = False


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
    def score(self, reference: ReferenceT, run: RunT, options: Options, notes: Notes) -> dict[str, Metrics]:
        """For each view's name, the value of each measure's keys. An undefined rate is None.

        Its notes may quote the reference. An UnusableInputError reaches the participant, so that must not.
        """

    def score_files(self, files: ReferenceFiles, run: Source, options: Options) -> dict[str, Metrics]:
        """Only the run's problems are raised as such, because the reference's would quote it to the participant."""
        try:
            reference = self.read_reference(files, self.values(options, Scope.MEASURE), Notes())
        except UnusableInputError as error:
            raise RuntimeError("The stored reference cannot be read") from error
        return self.score(reference, self.read_run(run, options, Notes()), options, Notes())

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
        """Two scores can be compared when their signatures are equal."""
        parts = [f"{self.name}:{self.version}"]
        parts += [f"{name}:{value}" for name, value in self.values(options, Scope.MEASURE).items() if value is not None]
        for role, sources in sorted(files.items()):
            if digests := sorted(hashlib.sha256(source.data).digest() for source in sources):
                parts.append(f"{role}:{hashlib.sha256(b''.join(digests)).hexdigest()[:12]}")
        return "|".join(parts)
