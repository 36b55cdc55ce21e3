"""Seeded histories with every kind of merge, and the 14 metrics worked out the slow, obvious way."""

import math
import random
from typing import NamedTuple

from repos import DAY, START

YEAR = 365.25 * DAY
FOLDERS = ["", "core/", "core/net/", "ui/", "docs/"]


class Made(NamedTuple):
    parents: list[int]
    tree: dict[str, str]
    author: str
    time: int
    fix: bool


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.commits = []
        self.serial = 0

    def lines(self, count):
        self.serial += count
        return [f"value_{n} = compute({n})\n" for n in range(self.serial - count, self.serial)]

    def edited(self, text):
        lines = text.splitlines(True)
        for _ in range(self.random.randint(1, 2)):
            at = self.random.randint(0, len(lines))
            lines[at : at + self.random.randint(0, 2)] = self.lines(self.random.randint(0, 3))
        return "".join(lines)

    def new_path(self):
        return f"{self.random.choice(FOLDERS)}f{self.random.randrange(6)}.py"

    def add(self, parents, tree):
        days = 20 * len(self.commits) + self.random.choice([0, 0, 0, -900, -45, 500])
        time = START + days * DAY + len(self.commits)
        self.commits.append(
            Made(parents, tree, self.random.choice("abcde"), time, self.random.random() < 0.3)
        )
        return len(self.commits) - 1

    def change(self, parent):
        tree = {} if parent is None else dict(self.commits[parent].tree)
        for _ in range(self.random.choice([0, 1, 1, 1, 2, 4])):
            action = self.random.choice("eeeeennrrdcc") if tree and self.commits else "n"
            path = self.random.choice(sorted(tree)) if tree else ""
            if action == "n":
                tree[self.new_path()] = "".join(self.lines(self.random.randint(0, 25)))
            elif action == "e":
                tree[path] = self.edited(tree[path])
            elif action == "r":
                tree[self.new_path()] = self.random.choice([str, self.edited])(tree.pop(path))
            elif action == "d":
                del tree[path]
            else:  # A revert, or a change picked from another branch.
                tree[path] = self.random.choice(self.commits[-8:]).tree.get(path, tree[path])
        return self.add([] if parent is None else [parent], tree)

    def merge(self, parents):
        tree = {}
        for path in sorted({path for parent in parents for path in self.commits[parent].tree}):
            sides = [self.commits[parent].tree.get(path) for parent in parents]
            text = self.random.choice(sides)
            if len(set(sides)) > 1 and self.random.random() < 0.4:  # A conflict, resolved with a bit of each.
                lines = [line for side in sides for line in (side or "").splitlines(True)]
                text = self.random.choice([str, self.edited])("".join(dict.fromkeys(lines)))
            if text is not None:
                tree[path] = text
        return self.add(parents, tree)

    def run(self, count):
        tips = [self.change(None)]
        while len(self.commits) < count:
            self.random.shuffle(tips)
            roll = self.random.random()
            if roll < 0.02:
                tips.append(self.change(None))
            elif roll < 0.17:
                tips.append(self.change(self.random.randrange(len(self.commits))))
            elif roll < 0.21 and len(tips) > 1:
                tips[:2] = self.merge(tips[:2]), self.merge(tips[1::-1])
            elif roll < 0.35 and len(tips) > 1:
                width = self.random.choice([2, 2, 3])
                tips[:width] = [self.merge(tips[:width])]
            else:
                tips[0] = self.change(tips[0])
        self.change(self.merge(tips) if len(tips) > 1 else tips[0])
        return self.commits


def import_commits(repo, commits):
    """Makes the commits, the last one the tip of main, and returns their hashes."""
    script = []
    for mark, made in enumerate(commits, 1):
        message = f"Fix a crash in step {mark}" if made.fix else f"Add step {mark}"
        script.append(f"reset refs/heads/main\ncommit refs/heads/main\nmark :{mark}\n")
        script.append(f"committer {made.author} <{made.author}@example.com> {made.time} +0000\n")
        script.append(f"data {len(message)}\n{message}\n")
        script += [f"{'merge' if i else 'from'} :{parent + 1}\n" for i, parent in enumerate(made.parents)]
        script.append("deleteall\n")
        script += [f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in made.tree.items()]
        script.append(f"\nget-mark :{mark}\n")
    hashes = repo.git("fast-import", "--quiet", "--force", feed="".join(script)).split()
    repo.git("reset", "-q", "--hard")
    repo.now = max(made.time for made in commits)
    return hashes


def generate(repo, seed, count):
    commits = Generator(seed).run(count)
    return commits, import_commits(repo, commits)


def numstat(repo, *revisions):
    """Each changed file's old path, new path, and lines added and deleted."""
    options = ("-r", "-M", "--root", "--no-commit-id", "--numstat", "-z")
    fields = iter(repo.git("diff-tree", *options, *revisions).split("\0")[:-1])
    files = []
    for field in fields:
        added, deleted, path = field.split("\t", 2)
        paths = (path, path) if path else (next(fields), next(fields))
        files.append((*paths, int(added.replace("-", "0")), int(deleted.replace("-", "0"))))
    return files


class Reference:
    def __init__(self, repo, commits, hashes):
        self.commits, self.ancestors, self.subsystems = commits, [], {}
        self.pasts = {}
        """For a commit and a path that it gave new content: the file's authors, and its last change."""
        self.metrics = {}
        for i, made in enumerate(commits):
            self.ancestors.append({i}.union(*(self.ancestors[parent] for parent in made.parents)))
            if len(made.parents) > 1:
                self.add_merge(i, [numstat(repo, hashes[parent], hashes[i]) for parent in made.parents])
            else:
                self.metrics[hashes[i]] = self.add_change(i, numstat(repo, hashes[i]))

    def past(self, commit, path):
        """That of the latest ancestors which gave the path its content."""
        text = self.commits[commit].tree[path]
        makers = [a for a in self.ancestors[commit] if (a, path) in self.pasts]
        makers = [a for a in makers if self.commits[a].tree[path] == text]
        latest = [a for a in makers if not any(a in self.ancestors[b] for b in makers if b != a)]
        return self.joined([self.pasts[a, path] for a in latest])

    def joined(self, pasts):
        lasts = [last for _, last in pasts if last is not None]
        authors = set().union(*(authors for authors, _ in pasts))
        return authors, max(lasts, key=lambda last: self.commits[last].time, default=None)

    def add_merge(self, i, diffs):
        sources = [{new: old for old, new, _, _ in diff} for diff in diffs]
        for path in self.commits[i].tree:
            if all(path in source for source in sources):
                sides = [
                    (p, source[path]) for p, source in zip(self.commits[i].parents, sources, strict=True)
                ]
                pasts = [self.past(parent, old) for parent, old in sides if old in self.commits[parent].tree]
                self.pasts[i, path] = self.joined(pasts)

    def add_change(self, i, files):
        made = self.commits[i]
        before = self.commits[made.parents[0]].tree if made.parents else {}
        pasts = [self.past(made.parents[0], old) if old in before else (set(), None) for old, *_ in files]
        for (_, path, _, _), (authors, _) in zip(files, pasts, strict=True):
            if path in made.tree:
                self.pasts[i, path] = authors | {made.author}, i
        self.subsystems[i] = {path.split("/")[0] if "/" in path else "" for _, path, _, _ in files}
        own = [a for a in self.ancestors[i] - {i} if a in self.subsystems]
        own = [a for a in own if self.commits[a].author == made.author]
        sizes = [added + deleted for _, _, added, deleted in files]
        lasts = [last for _, last in pasts if last is not None]

        def since(earlier):
            return max(0, made.time - self.commits[earlier].time)

        return {
            "ns": len(self.subsystems[i]),
            "nd": len({tuple(path.split("/")[:-1]) for _, path, _, _ in files}),
            "nf": len(files),
            "entropy": -sum(size / sum(sizes) * math.log2(size / sum(sizes)) for size in sizes if size),
            "la": sum(file[2] for file in files),
            "ld": sum(file[3] for file in files),
            "lt": sum(before.get(old, "").count("\n") for old, *_ in files) / max(1, len(files)),
            "fix": int(made.fix),
            "ndev": len(self.joined(pasts)[0]),
            "age": sum(map(since, lasts)) / DAY / max(1, len(files)),
            "nuc": len(set(lasts)),
            "exp": len(own),
            "rexp": sum(1 / (1 + since(a) // YEAR) for a in own),
            "sexp": sum(bool(self.subsystems[a] & self.subsystems[i]) for a in own),
        }
