import random

import pytest
from planted import call, plant, statements

HOSTILE_PATH = 'src/<img src=x onerror="alert(1)">.py'
HOSTILE_SUBJECT = "Add </style><script>alert(1)</script> {{ 7*7 }} \u202eevil"


@pytest.fixture(scope="session")
def hostile():
    return HOSTILE_SUBJECT, HOSTILE_PATH


@pytest.fixture(scope="session")
def reported(tmp_path_factory):
    """A history with a fault-prone file that ends in a large, hostile commit, and the path of its report."""
    folder = tmp_path_factory.mktemp("report")
    repo = plant(folder / "orchard").repo
    large = "".join(statements(random.Random(0), 400))
    repo.commit(HOSTILE_SUBJECT + " " + "w" * 200, {HOSTILE_PATH: large}, author="annika")
    call(repo, "report", "--out", folder / "report.html", "--jobs", 1)
    return repo, folder / "report.html"
