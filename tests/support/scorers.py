"""A scorer that misbehaves as its run tells it to. It lives in a module so that a scoring process can import it."""

import math
import os
import time

from scoring.terms.kind import Terms


class Unruly(Terms):
    def score(self, reference, run, views, options):
        if "crash" in run.lines:
            raise RuntimeError(f"This message quotes the reference: {reference}")
        if "vanish" in run.lines:
            os._exit(0)
        if "hang" in run.lines:
            time.sleep(600)
        if "dawdle" in run.lines:
            time.sleep(1.5)
        print("A stray print must not spoil the answer")
        metrics = super().score(reference, run, views, options)
        if "nonsense" in run.lines:
            metrics["reference"] |= {"lowercase.form_f1": math.inf, "lowercase.recall": math.nan}
        return metrics
