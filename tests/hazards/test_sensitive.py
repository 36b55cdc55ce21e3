from hazarding import hazards_of

SETTINGS = {".jitpredict.toml": 'sensitive = ["auth/", "!*.md"]\n'}


def test_a_change_to_a_named_path_is_high(repo):
    repo.commit(files=SETTINGS | {"auth/login.py": "a = 1\nb = 2\n", "app.py": "c = 1\n"})
    repo.commit(files={"auth/login.py": "a = 1\nb = 3\n", "auth/README.md": "Text\n", "app.py": "c = 2\n"})
    assert [each[:4] for each in hazards_of(repo)] == [("sensitive", "high", "auth/login.py", 2)]


def test_moving_a_file_out_counts(repo):
    repo.commit(files=SETTINGS | {"auth/login.py": "a = 1\nb = 2\n"})
    repo.commit(files={"auth/login.py": None, "login.py": "a = 1\nb = 2\n"})
    (hazard,) = hazards_of(repo)
    assert hazard.path == "login.py" and "moved from auth/login.py" in hazard.message
