import random
import subprocess

import pytest
from hazarding import hazards_of
from hooked import attempt
from repos import code

FILES = {f"src/{name}.py": code(name, 40) for name in ("cart", "price", "stock")}


def edit(repo, path, line, text):
    lines = (repo.path / path).read_text().splitlines(True)
    return {path: "".join([*lines[:line], text, *lines[line + 1 :]])}


@pytest.fixture
def start(repo):
    return repo.commit("Start", FILES | {"README.md": "A shop.\n"})


def land_three(repo):
    return [
        repo.commit(
            "Round refunds", edit(repo, "src/price.py", 5, "refund = round_to_cents(total)\n"), "bob"
        ),
        repo.commit("Explain shipping", {"docs/shipping.md": "Parcels leave daily.\n"}, "cy"),
        repo.commit("Count free items", edit(repo, "src/cart.py", 30, "count = len(items) + gifts\n"), "bob"),
    ]


def lost(repo):
    return [(each.level, set(each.commits)) for each in hazards_of(repo, "loses-work")]


def check_out_tree(repo, commit):
    repo.git("read-tree", "-u", "--reset", commit)


def test_a_stale_squash_names_what_it_loses_and_its_remedy_works(repo, start):
    commits, landed = land_three(repo), repo.git("rev-parse", "HEAD")
    check_out_tree(repo, start)
    repo.commit("Add coupons", edit(repo, "src/cart.py", 2, "coupon = find_coupon(user)\n"))
    (hazard,) = hazards_of(repo, "loses-work")
    assert (hazard.level, hazard.commits) == ("high", tuple(commits))
    said = repo.run("score", "HEAD").stdout
    assert "it takes back 3 earlier commits" in said and '"Round refunds"' in said
    repo.git(*hazard.message.split("`")[-2].split()[1:])
    assert repo.git("diff", "--cached", "--numstat", landed) == "1\t1\tsrc/cart.py"


def test_a_commit_whose_deletion_stands_is_not_lost(repo, start):
    repo.commit("Drop a line", edit(repo, "src/cart.py", 3, ""), "bob")
    before = (repo.path / "src/cart.py").read_text()
    lines = before.splitlines(True)
    new = [f"adapter_{n} = choose_adapter({n})\n" for n in range(9)]
    repo.commit("Use adapters", {"src/cart.py": "".join([*lines[:20], *new, *lines[29:]])}, "bob")
    repo.commit("Use a delegate", {"src/cart.py": before + "delegate = None\n"})
    assert lost(repo) == []


def test_the_remedy_for_one_stale_file_leaves_the_others_alone(repo, start):
    path = "src/my cart.py"
    repo.commit("Add a cart", {path: code("mine", 40)})
    for n in (10, 20):
        step = f"step_{n} = run_step({n})\n"
        repo.commit(f"Add step {n}", edit(repo, path, n, step) | edit(repo, "src/price.py", 5, step), "bob")
    landed = repo.commit("Price again", edit(repo, "src/price.py", 5, "price = ask_shop()\n"), "cy")
    repo.commit("Add coupons", {path: code("mine", 40) + "coupon = find_coupon(user)\n"})
    (hazard,) = hazards_of(repo, "loses-work")
    subprocess.run(hazard.message.split("`")[-2], shell=True, cwd=repo.path, check=True)
    assert repo.git("diff", "--cached", "--numstat", landed) == f"1\t0\t{path}"


@pytest.mark.parametrize("seed", range(6))
def test_any_run_of_commits_that_an_old_tree_lacks(repo, start, seed):
    chance, commits = random.Random(seed), []
    for n in range(chance.randrange(2, 6)):
        path = chance.choice(sorted(each for each in FILES if (repo.path / each).exists()))
        files = chance.choice(
            [
                edit(repo, path, 10 + 4 * n, f"step_{n} = run_step({n})\n"),
                edit(repo, path, 10 + 4 * n, ""),
                {f"src/new_{n}.py": code(f"new{n}", 3)},
                {f"logo_{n}.png": b"\0%d" % n},
                {path: None} if n == 1 else {"README.md": f"A shop, take {n}.\n"},
            ]
        )
        commits.append(repo.commit(f"Do step {n}", files, author="bob"))
    check_out_tree(repo, start)
    repo.commit("Add coupons", {"src/coupons.py": code("coupon", 5)})
    assert lost(repo) == [("high", set(commits))]


def test_one_stale_file_among_commits_that_otherwise_stay(repo, start):
    commits = [
        repo.commit(
            f"Add {name}", edit(repo, "src/cart.py", at, f"{name} = go()\n") | {f"{name}.py": "a()\n"}
        )
        for at, name in ((5, "gifts"), (25, "vouchers"))
    ]
    repo.commit("Add coupons", {"src/cart.py": FILES["src/cart.py"] + "coupon = find_coupon(user)\n"})
    assert lost(repo) == [("high", set(commits))]


@pytest.mark.parametrize(
    "message", ["Revert the last changes", "Remove the rounding of refunds and shipping docs"]
)
def test_a_message_that_says_so_makes_it_a_note(repo, start, message):
    commits = land_three(repo)
    check_out_tree(repo, start)
    repo.commit(message)
    assert lost(repo) == [("note", set(commits))]


def test_not_one_commit_nor_ones_own_work_before_it_lands(repo, start):
    repo.commit("Round refunds", edit(repo, "src/price.py", 5, "refund = round_to_cents(total)\n"))
    check_out_tree(repo, start)
    repo.commit("Rethink")
    assert lost(repo) == []
    repo.git("checkout", "-qb", "topic")
    for at in (3, 30):
        repo.commit("Try something", edit(repo, "src/stock.py", at, f"attempt_{at} = trial({at})\n"))
    check_out_tree(repo, start)
    repo.commit("Start over")
    assert lost(repo) == []


def test_not_when_the_work_moves_to_another_file(repo, start):
    parts = [
        f"def {name}_total(order):\n    return order.{name}_sum * order.{name}_rate\n"
        for name in ("tax", "tip")
    ]
    for count in (1, 2):
        repo.commit("Add a total", {"src/cart.py": FILES["src/cart.py"] + "".join(parts[:count])}, "bob")
    repo.commit("Split the cart", {"src/cart.py": FILES["src/cart.py"], "src/totals.py": "".join(parts)})
    assert lost(repo) == []


def test_not_a_clean_up_of_files_nor_a_file_that_goes_round(repo, start):
    for name in ("one", "two"):
        repo.commit("Add a plan", {f"plans/{name}.md": f"Plan {name}\n"}, "bob")
    repo.commit("Work", {"README.md": "A good shop.\n"})
    repo.commit("Tidy", {"plans/one.md": None, "plans/two.md": None})
    assert lost(repo) == []
    for stage in ["development", "candidate", "released"] * 2 + ["development"]:
        repo.commit("Next stage", {"stage.txt": stage + "\n"}, "bob")
    assert lost(repo) == []


@pytest.mark.parametrize("how", ["merge", "rebase"])
def test_the_hook_and_the_gate_tell_of_a_resolution_that_keeps_one_side(repo, start, how):
    repo.git("branch", "topic")
    commits = [
        repo.commit("Add", edit(repo, "src/cart.py", at, f"gift_{at} = wrap({at})\n"), "bob")
        for at in (3, 30)
    ]
    repo.git("checkout", "-q", "topic")
    ours = edit(repo, "src/cart.py", 4, "coupon = find_coupon(user)\n")
    repo.commit("Add coupons", ours)
    repo.run("install")
    assert repo.try_git(how, "main").returncode == 1
    done = attempt(repo, ours, message="Bring in main")
    assert "takes back 2 earlier commits" in done.stdout + done.stderr
    hazard, *_ = repo.json("gate", "main..HEAD", expect=1)["change"]["hazards"]
    assert (hazard["kind"], hazard["commits"]) == ("loses-work", commits)


def test_a_merge_that_carries_a_revert_or_closes_a_branch_loses_nothing(repo, start):
    land_three(repo)
    repo.git("checkout", "-qb", "topic")
    repo.git("revert", "--no-edit", f"{start}..HEAD")
    repo.git("checkout", "-qb", "old", start)
    land_three(repo)
    repo.git("checkout", "-q", "main")
    repo.commit("Work", {"README.md": "A good shop.\n"})
    merges = [repo.merge("topic"), repo.merge("-s", "ours", "old")]
    assert repo.json("score", *merges)["commits"] == []


def test_a_branch_that_reverts_its_merge_of_the_target_fails_the_gate(repo, start):
    repo.git("branch", "topic")
    commit = repo.commit("Round refunds", edit(repo, "src/price.py", 5, "refund = round_it(total)\n"), "bob")
    repo.git("checkout", "-q", "topic")
    repo.commit("Add coupons", {"src/coupons.py": code("coupon", 3)})
    repo.git("revert", "-m1", "--no-edit", repo.merge("main"))
    assert lost(repo) == [("high", {commit})]
    repo.commit("Go on", {"src/coupons.py": code("coupon", 4)})
    assert repo.json("gate", "main..topic", expect=1)["change"]["hazards"][0]["commit"] == commit


def test_not_when_the_place_is_written_anew(repo, start):
    def matrix(flags, versions):
        return {
            "ci.yml": f"script: test {flags}\nenv: all\njobs:\n" + "".join(f"- VERTX={v}\n" for v in versions)
        }

    repo.commit("Add CI", matrix("--quick", []))
    repo.commit("Test more", matrix("--quick --feign", [3.5]), "bob")
    repo.commit("Test yet more", matrix("--quick --feign", [3.5, 3.6]), "bob")
    repo.commit("Move on", matrix("--quick", [4.0]))
    assert lost(repo) == []


def test_a_commit_that_a_later_one_had_replaced_does_not_count(repo, start):
    for scope in ("scope = read_tools(user)\n", "scope = nothing_at_all()\n"):
        repo.commit("Set the scope", {"src/cart.py": FILES["src/cart.py"] + scope}, "bob")
    repo.commit("Tidy", {"src/cart.py": FILES["src/cart.py"]})
    assert lost(repo) == []
