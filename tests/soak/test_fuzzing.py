"""The long pass of the fuzzers. Only a refusal may come out of a reader, and none may hang."""

import pytest

from tests.support import make
from tests.support.fuzzing import fuzz_archive, fuzz_reader
from tests.support.readers import READERS

pytestmark = pytest.mark.soak


@pytest.mark.parametrize("name", READERS)
def test_mutated_file_is_read_or_refused(name):
    assert fuzz_reader(name, range(5000))


@pytest.mark.parametrize("method", ["shared-task", "challenge"])
def test_mutated_archive_is_imported_or_refused(db, method):
    assert fuzz_archive(method, make.user("importer"), range(1000))
