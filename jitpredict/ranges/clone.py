"""Questions about the commits of a clone that may be incomplete, as clones in CI often are."""

import os
import re

from jitpredict.errors import JitError
from jitpredict.git.landed import merge_base
from jitpredict.git.repository import Repository
from jitpredict.ranges.ci_events import Remedies


class Clone:
    def __init__(self, repository: Repository, remedies: Remedies) -> None:
        self.repository, self._remedies = repository, remedies

    def find(self, *names: str) -> str | None:
        """The commit of the first of these names that has one."""
        for name in filter(None, names):
            try:
                return self.repository.resolve([name])[0]
            except JitError:
                continue
        return None

    def need(self, name: str) -> str:
        commit = self.find(name)
        if commit is None:
            raise self.absence(name)
        return commit

    def absence(self, name: str) -> JitError:
        # The remote knows the branch by another name, and a single-branch clone would not keep it.
        branch = re.match(r"(?:(?:refs/)?remotes/)?origin/([^~^]+)", name)
        wanted = f"{branch[1]}:refs/remotes/origin/{branch[1]}" if branch else name
        return self.refusal(f"this clone has no commit {name!r}", self._remedies.absent.format(wanted))

    def comes_from(self, project: str) -> bool:
        """Whether `origin` is the service's repository of this `owner/name`."""
        url = self.repository.run("config", "--default=", "--get", "remote.origin.url")
        return url.removesuffix(".git").endswith((f"/{project}", f":{project}"))

    def refusal(self, cause: str, remedy: str) -> JitError:
        """In a shallow clone, the depth is the first thing to put right."""
        if self.repository.boundary:
            return JitError(f"the checkout is shallow: {cause}; {self._remedies.shallow}")
        return JitError(f"{cause}; {remedy}")

    def parents(self, commit: str) -> list[str]:
        return self.repository.view.run("rev-parse", f"{commit}^@").decode().split()

    def merge_base(self, one: str, other: str) -> str | None:
        return merge_base(self.repository.view, one, other) or None

    def contains(self, tip: str, commit: str) -> bool:
        return tip == commit or self.merge_base(tip, commit) == commit

    def default_branch(self, name: str = "") -> str | None:
        """Its last commit. A local branch counts only while another is checked out."""
        names = [name] if name else ["HEAD", "main", "master"]
        if remote := self.find(*(f"refs/remotes/origin/{name}" for name in names)):
            return remote
        current = self.repository.run("branch", "--show-current")
        return self.find(*(f"refs/heads/{name}" for name in names if name != current))

    def require_whole(self, *commits: str) -> None:
        """Scores come from all the history behind these commits: with less, they would be wrong unnoticed."""
        view = self.repository.view
        if self.repository.is_cut_short(commits):
            raise self.refusal("it hides the history that the change is scored from", "")
        packs = os.path.join(view.objects, "pack")
        partial = os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))
        # A filter by size leaves out only a few large files, which mining skips as it does oversized ones.
        blobless = partial and self.repository.is_blobless()
        if blobless and view.run("rev-list", "--objects", "--quiet", "--missing=print", *commits):
            raise JitError(f"this partial clone lacks files of the history; {self._remedies.partial}")
