import os
from urllib.parse import urlsplit

from django.conf import settings
from django.db import connection

from tests.support.processes import clean_environment


def worker_environment(**variables):
    """For a Celery worker on this test's own database and queue."""
    database_url = urlsplit(os.environ["DATABASE_URL"])._replace(path=connection.settings_dict["NAME"]).geturl()
    return clean_environment(DATABASE_URL=database_url, REDIS_URL=settings.REDIS_URL, **variables)
