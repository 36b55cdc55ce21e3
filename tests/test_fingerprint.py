"""The code's content decides which caches it may use."""

import os
import shutil

import pytest

from jitpredict import fingerprint


@pytest.fixture
def of(tmp_path, monkeypatch):
    (tmp_path / "one/rules").mkdir(parents=True)
    (tmp_path / "one/rules/a.py").write_text("x = 1\n")

    def fingerprint_of(install):
        monkeypatch.setattr(fingerprint, "_PACKAGE", str(tmp_path / install))
        return fingerprint.code_fingerprint.__wrapped__(str(tmp_path))

    return fingerprint_of


def test_a_fresh_install_of_the_same_code_has_the_same_fingerprint(of, tmp_path):
    shutil.copytree(tmp_path / "one", tmp_path / "two", copy_function=shutil.copy)
    (tmp_path / "two/__pycache__").mkdir()
    (tmp_path / "two/__pycache__/a.pyc").write_text("compiled")
    assert of("one") == of("two")


def test_other_code_of_the_same_size_and_time_has_another(of, tmp_path):
    shutil.copytree(tmp_path / "one", tmp_path / "two")
    (tmp_path / "two/rules/a.py").write_text("x = 2\n")
    for install in ("one", "two"):
        os.utime(tmp_path / install / "rules/a.py", (0, 0))
    assert of("one") != of("two") != of("one")


def test_an_edit_in_place_changes_it(of, tmp_path):
    before = of("one")
    (tmp_path / "one/rules/a.py").write_text("x = 22\n")
    assert of("one") != before


def test_untouched_code_is_not_read_again(of, monkeypatch):
    first = of("one")
    monkeypatch.delattr(fingerprint, "_digest")
    assert of("one") == first


def test_a_damaged_memo_is_ignored(of, tmp_path):
    first, memo = of("one"), tmp_path / "fingerprint"
    for damaged in (memo.read_bytes()[:-4], b"\xff"):
        memo.write_bytes(damaged)
        assert of("one") == first


def test_the_shipped_weights_count_as_code(of, tmp_path, monkeypatch):
    models = shutil.copytree(fingerprint._MODELS, tmp_path / "models")
    before = of("one")
    monkeypatch.setattr(fingerprint, "_MODELS", str(models))
    assert of("one") == before
    (models / "fix_weights.tsv").write_text("other")
    assert of("one") != before
