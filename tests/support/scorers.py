"""A scorer that misbehaves as its run tells it to. It lives in a module so that a scoring process can import it."""

import math
import os
import time

from scoring.terms.kind import Terms


class Unruly(Terms):
    def score(self, reference, run, options):
        orders = run["exact"]
        if "crash" in orders:
            raise RuntimeError(f"This message quotes the reference: {reference}")
        if "vanish" in orders:
            os._exit(0)
        if "hang" in orders:
            time.sleep(600)
        if "dawdle" in orders:
            time.sleep(1.5)
        print("A stray print must not spoil the answer")
        metrics = super().score(reference, run, options)
        if "nonsense" in orders:
            metrics["reference"] |= {"lowercase.f1": math.inf, "lowercase.recall": math.nan}
        return metrics
