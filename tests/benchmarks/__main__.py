"""`make benchmark`. It builds its own database, beside the one that DATABASE_URL names if that is set."""

import os
import sys

import django
from django.test.utils import setup_databases, teardown_databases

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
os.environ["JOUTE_ALLOWED_HOSTS"] = "testserver"
django.setup()

from tests.benchmarks import challenge  # noqa: E402

databases = setup_databases(verbosity=0, interactive=False)
try:
    ratios = list(challenge.ratios())
finally:
    teardown_databases(databases, verbosity=0)
for ratio in ratios:
    print(ratio)
sys.exit(any(ratio.is_missed for ratio in ratios))
