import pytest

from jitpredict.tables import read_table


@pytest.fixture
def read(tmp_path):
    """Reads text or bytes as a table."""

    def read(content, label=None):
        path = tmp_path / "table"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, label)

    return read
