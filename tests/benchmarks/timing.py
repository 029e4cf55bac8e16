import gc
import time
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Ratio:
    name: str
    seconds: float
    baseline: float
    target: float | None
    """None for a comparison that is only reported."""

    @property
    def is_missed(self):
        return self.target is not None and self.seconds / self.baseline > self.target

    def __str__(self):
        figures = f"{self.seconds * 1000:.0f} ms / {self.baseline * 1000:.0f} ms = {self.seconds / self.baseline:.2f}"
        return _line(self, figures)


@dataclass(frozen=True)
class Peak:
    name: str
    mebibytes: float
    target: float

    @property
    def is_missed(self):
        return self.mebibytes > self.target

    def __str__(self):
        return _line(self, f"{self.mebibytes:.0f} MiB")


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    target: float | None = None

    @property
    def is_missed(self):
        return self.target is not None and self.value > self.target

    def __str__(self):
        return _line(self, f"{self.value:.3g}")


@dataclass(frozen=True)
class Growth:
    """The ratios of time and of peak memory, at ten times a size."""

    name: str
    time: float
    memory: float
    target: float

    @property
    def is_missed(self):
        return max(self.time, self.memory) > self.target

    def __str__(self):
        return _line(self, f"time × {self.time:.1f}, memory × {self.memory:.1f}")


def _line(result, figures):
    if result.target is None:
        return f"{'':<7}{result.name}: {figures}"
    return f"{'MISSED' if result.is_missed else 'ok':<7}{result.name}: {figures} (at most {result.target})"


def median_seconds(actions, rounds):
    """The actions take turns, so that a busy moment slows them all alike."""
    times = {name: [] for name in actions}
    for _ in range(rounds + 1):
        for name, action in actions.items():
            gc.collect()  # or a small page would pay for the garbage of the large one before it
            start = time.perf_counter()
            action()
            times[name].append(time.perf_counter() - start)
    return {name: median(each[1:]) for name, each in times.items()}
