import gc
import time
from dataclasses import dataclass
from statistics import median


@dataclass(frozen=True)
class Ratio:
    name: str
    seconds: float
    baseline: float
    target: float

    @property
    def is_missed(self):
        return self.seconds / self.baseline > self.target

    def __str__(self):
        figures = f"{self.seconds * 1000:.0f} ms / {self.baseline * 1000:.0f} ms = {self.seconds / self.baseline:.2f}"
        return f"{'MISSED' if self.is_missed else 'ok':<7}{self.name}: {figures} (at most {self.target})"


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
