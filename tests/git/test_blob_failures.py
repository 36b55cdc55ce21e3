"""A blob that git fails to read is not an empty file."""

import random
from contextlib import closing

import pytest

from jitpredict.git.blobs import Blobs
from jitpredict.git.process import GitError
from jitpredict.git.repository import Repository


def test_a_damaged_blob_is_an_error_and_a_missing_one_is_not(repo):
    repo.commit(files={"a.txt": random.Random(0).randbytes(50_000).hex()})
    repository = Repository(str(repo.path))
    name = repository.run("rev-parse", "HEAD:a.txt")
    loose = repo.path / ".git/objects" / name[:2] / name[2:]
    loose.chmod(0o600)
    loose.write_bytes(loose.read_bytes()[:30_000])
    with closing(Blobs(repository.view)) as blobs:
        with pytest.raises(GitError, match="cat-file"):
            blobs.read(name)
        assert blobs.read("1" * len(name)) is None
