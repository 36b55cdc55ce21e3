import random

from jitpredict.files import results
from jitpredict.files.results import files_cache

VALUES = {f"blob{i}.c": (i, i * i, "") for i in range(200)}


def test_another_lizard_measures_again(tmp_path, monkeypatch):
    files_cache(str(tmp_path)).write(VALUES)
    assert files_cache(str(tmp_path)).read([*VALUES, "other"]) == VALUES
    monkeypatch.setattr(results, "version", lambda name: "0")
    assert files_cache(str(tmp_path)).read(VALUES) == {}


def test_damage_gives_no_wrong_value_and_heals(tmp_path):
    store, file, chance = files_cache(str(tmp_path)), tmp_path / "files.sqlite", random.Random(0)
    store.write(VALUES)
    sound = file.read_bytes()
    for trial in range(80):
        damaged = bytearray(sound[: len(sound) // 2] if trial == 0 else sound)
        for _ in range(3):
            damaged[chance.randrange(100 if trial % 2 else len(damaged))] = chance.randrange(256)
        file.write_bytes(damaged)
        assert store.read(VALUES).items() <= VALUES.items()
        store.write(VALUES)
        assert store.read(VALUES) == VALUES
