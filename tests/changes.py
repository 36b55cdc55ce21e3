"""Changes whose risk no sensible model doubts, and pull requests as a CI service makes them."""


def branchy(name, functions=50):
    """Eight lines a function, all distinct."""
    return "".join(
        f"def {name}_{i}(items, limit_{i}):\n"
        f"    for {name}{i} in items:\n"
        f"        if {name}{i} is None or {name}{i}.size > limit_{i}:\n"
        f"            raise ValueError({name}{i})\n"
        f"        while {name}{i}.pending and limit_{i} > {i}:\n"
        f"            if {name}{i}.retry(limit_{i}):\n"
        f"                {name}{i}.state = items[{i}]\n"
        f"    return {name}_{i + 1}(items, limit_{i} - 1)\n"
        for i in range(functions)
    )


def risky(repo, name="engine", message=None):
    return repo.commit(message or f"Add the {name}", {f"{name}.py": branchy(name)})


def harmless(repo, message="Explain more"):
    return repo.commit(message, {f"docs/{repo.now}.md": f"Written at {repo.now}\n"})


def on_main(repo, make, *args):
    """Adds a commit to main, and comes back."""
    repo.git("checkout", "-q", "main")
    commit = make(repo, *args)
    repo.git("checkout", "-q", "topic")
    return commit


def trial_merge(repo):
    """Checks out a merge of `topic` into main that is on no branch."""
    repo.git("checkout", "-q", "--detach", "main")
    return repo.merge("topic")


def pull_request(base, head, fork=False):
    return {
        "base": {"sha": base, "ref": "main", "repo": {"full_name": "team/app"}},
        "head": {"sha": head, "ref": "topic", "repo": {"full_name": "guest/app" if fork else "team/app"}},
    }
