import pytest

from jitpredict.errors import JitError
from jitpredict.labels.tracker import read_issues


def test_joined_jira_pages_each_have_their_own_columns():
    first = "Issue key,Issue Type,Created\nA-1,Bug,03/Sept/21 9:00 AM\n"
    second = '\ufeff"Labels",Created,Issue Type,Issue key\nx,03/Sep/21 9:00 AM,Task,A-2\n'
    issues = read_issues("issues.csv", (first + second).encode())
    assert [issue[:2] for issue in issues.values()] == [(True, 1630659600), (False, 1630659600)]


@pytest.mark.parametrize(
    ("data", "cause"), [(b"\n", "empty"), (b'```json\n[{"number": 1}]', "before the JSON")]
)
def test_a_refusal_names_its_cause(data, cause):
    with pytest.raises(JitError, match=cause):
        read_issues("issues.json", data)
