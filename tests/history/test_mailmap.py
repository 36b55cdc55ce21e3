from jitpredict.git.repository import Repository
from jitpredict.history.mailmap import Mailmap
from jitpredict.project import Project

TEXT = """\
<one@x> <old@x>
# <no@x> <old@x>
Only Name <old@x>
Two <two@x> <Shared@X>  # a remark
Three <three@x>   Bob Smith  <shared@x>
A > B <four@x> <odd@x>
<early@x> <twice@x>
<late@x> <twice@x>
<chained@x> <one@x>
<five@x> Nameless <>
<> <empty@x>
<broken@x> <open@x
"""


def test_identities_are_those_of_git(repo):
    people = [("Ann", f"{name}@x") for name in "old OLD shared odd twice one empty open unknown".split()]  # noqa: SIM905
    people += [("bob smith", "shared@x"), ("Nameless", "")]
    repo.write({".mailmap": TEXT})
    mapped = repo.git("check-mailmap", *(f"{name} <{email}>" for name, email in people)).splitlines()
    expected = [line.rpartition("<")[2].rstrip(">").lower() for line in mapped]
    for saved in (TEXT, "\ufeff" + TEXT.replace("\n", "\r\n")):
        repo.write({".mailmap": saved})
        mailmap = Mailmap(Project(Repository(str(repo.path))).mining_rules.mailmap)
        assert [mailmap.author(*person) for person in people] == expected
