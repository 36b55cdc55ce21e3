import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

import jitpredict
from jitpredict.errors import JitError
from jitpredict.messages.own_patterns import _search, first_match
from jitpredict.parallel.workers import Workers

ENDLESS, MESSAGE = r"(\w+\s?)+$", "a" * 60 + "!"
REFUSAL = r"the pattern '\(.*\)\+\$' of `fix-patterns`.* took too long on the message 'aaa"


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr("jitpredict.messages.own_patterns.MAX_SECONDS", 0.1)


def test_the_first_pattern_that_matches_is_named():
    assert first_match(("x", "a.*b.*c.*d", ENDLESS), "A b c d") == "a.*b.*c.*d"
    assert first_match(("x",), "A b c d") is None


def test_patterns_see_the_start_of_each_line_and_no_carriage_return():
    message = "a\r\n" + "b" * 900 + "\nc" + "\n" * 10_000 + "d"
    seen = [bool(first_match((pattern,), message)) for pattern in ("^a$", "^b{500}$", "^c$", "d")]
    assert seen == [True, True, True, False]


def test_an_endless_search_is_stopped_and_leaves_no_timer(short_limit):
    before = signal.getsignal(signal.SIGPROF)
    with pytest.raises(JitError, match=REFUSAL):
        first_match(("x", ENDLESS), MESSAGE)
    assert signal.getsignal(signal.SIGPROF) == before
    assert signal.getitimer(signal.ITIMER_PROF) == (0, 0)


def test_it_is_stopped_in_another_thread(short_limit):
    with ThreadPoolExecutor(1) as thread:
        with pytest.raises(JitError, match=REFUSAL):
            thread.submit(first_match, (ENDLESS,), MESSAGE).result()
        assert thread.submit(first_match, ("x", "!"), MESSAGE).result() == "!"


def test_it_is_stopped_in_a_worker():
    workers = Workers(1)
    with pytest.raises(JitError, match=REFUSAL):
        workers.submit(_search, (ENDLESS,), MESSAGE, 0.1)()
    workers.close()


def test_mining_names_the_pattern_and_works_once_it_is_mended(repo, short_limit):
    repo.commit(MESSAGE, {"a.py": "x = 1\n", ".jitpredict.toml": f"fix-patterns = ['{ENDLESS}']"})
    with ThreadPoolExecutor(1) as thread:
        with pytest.raises(JitError, match=REFUSAL):
            thread.submit(jitpredict.mine, repo.path, jobs=1).result()
        repo.write({".jitpredict.toml": "fix-patterns = ['a+!']"})
        assert thread.submit(jitpredict.mine, repo.path, jobs=1).result()["fix"].tolist() == [1]
