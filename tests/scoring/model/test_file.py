import json
import math
import random
from pathlib import Path

import pytest
from planted import call, live_model, refusal, scored
from repos import code

from jitpredict.errors import JitError
from jitpredict.history.feature_names import NAMES
from jitpredict.scoring.model.checked_data import decode, encode
from jitpredict.scoring.model.file import MAX_MODEL_BYTES, _checksum, load_model, parse_model, save_model
from jitpredict.scoring.scale import Scale

FIXTURE = Path(__file__).parents[2] / "fixtures/format1/model.json"
CONTENT = FIXTURE.read_bytes()
# By name, so that the rows stay the same when a release adds features.
ROWS = [[float(sum(name.encode()) % bound) for name in NAMES] for bound in (1, 3, 11, 401)]


def signed(data):
    return json.dumps(data | {"checksum": _checksum(data)}).encode()


def changed(path, value):
    """The fixture with one value replaced, and a checksum that matches."""
    data = owner = json.loads(CONTENT)
    for key in path[:-1]:
        owner = owner[key]
    owner[path[-1]] = value(owner[path[-1]]) if callable(value) else value
    return signed(data)


def packed(typecode, index, value):
    def change(text):
        values = decode({"": text}, "", typecode)
        values[index] = value
        return encode(typecode, values)

    return change


def risks(model):
    return [model.probability(row) for row in ROWS]


def test_a_model_of_format_1_keeps_its_meaning():
    model = load_model(str(FIXTURE))
    assert risks(model) == pytest.approx([0.002, 0.002, 0.424757, 0.998233], abs=1e-6)
    assert [model.band(risk) for risk in risks(model)] == ["low", "low", "high", "high"]


def as_javascript_does(content):
    """And jq: 1.0 becomes 1."""
    data = json.loads(content, parse_float=lambda text: int(v) if (v := float(text)).is_integer() else v)
    return json.dumps(data, separators=(",", ":")).encode()


@pytest.mark.parametrize(
    "resave",
    [
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: b"\xef\xbb\xbf" + content.rstrip(),
        lambda content: content.decode().encode("utf-16"),
        lambda content: json.dumps(json.loads(content), indent="\t", sort_keys=True).encode(),
        as_javascript_does,
    ],
)
def test_a_model_saved_again_by_another_program_loads(resave, tmp_path):
    model = parse_model(changed(["parts", 0, "weight"], 1.0), "m")
    save_model(model, str(tmp_path / "m"))
    assert risks(parse_model(resave((tmp_path / "m").read_bytes()), "m")) == risks(model)


BAD = {
    "empty": (lambda: b"", "damaged"),
    "truncated": (lambda: CONTENT[:-9], "damaged"),
    "edited": (lambda: CONTENT.replace(b'"commits": 500', b'"commits": 501'), "checksum"),
    "pickle": (lambda: b"\x80\x04\x95\x05\x00]\x94.", "damaged"),
    "other json": (lambda: b"[1]", "not a jitpredict model"),
    "git lfs": (lambda: b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "git lfs pull"),
    "newer": (lambda: b'{"format": 2}', "upgrade"),
    "far newer": (lambda: b'{"format": ' + b"9" * 4000 + b"}", "model"),
    "oversized": (lambda: CONTENT + b" " * MAX_MODEL_BYTES, "limit"),
    "deep": (lambda: b"[" * 100_000, "damaged"),
    "wide": (lambda: b"[" + b"[]," * 5_000_000 + b"0]", "too many values"),
    "outside": (lambda: changed(["parts", 0, "skip"], packed("H", 0, 60_000)), "outside itself"),
    "no leaf": (lambda: changed(["parts", 0, "skip"], packed("H", -1, 1)), "outside itself"),
    "no such column": (lambda: changed(["parts", 0, "feature"], packed("H", 0, 999)), "incomplete"),
    "nan": (lambda: changed(["parts", 0, "value"], packed("f", 0, math.nan)), "not finite"),
    "vote": (lambda: changed(["parts", 0, "value"], packed("f", 0, 2)), "outside 0 to 1"),
    "huge tree": (lambda: changed(["parts", 0, "sizes"], [10**18]), "damaged"),
    "infinite": (lambda: changed(["intercept"], math.inf), "out of range"),
    "many parts": (lambda: changed(["parts"], lambda parts: parts[-1:] * 17), "too many"),
    "long type": (lambda: changed(["parts", 0, "type"], "x\n" * 9999), "unknown type"),
    "long feature": (lambda: changed(["features", 0], "\x1b[2J" * 9999), "unknown feature"),
    "cut-offs": (lambda: changed(["cutoffs", "high"], 0), "not in order"),
    "record": (lambda: changed(["records", "high"], [1, -5]), "out of range"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_model_is_refused_in_one_short_line(name):
    content, cause = BAD[name]
    with pytest.raises(JitError, match=cause) as caught:
        parse_model(content(), "m.json")
    message = str(caught.value)
    assert message.isprintable() and len(message) < 250 and "; " in message


def test_the_commands_refuse_it_and_the_hook_lets_the_commit_through(repo):
    repo.commit(files={"a.py": "x = 1\n"})
    assert "no model at absent" in refusal(repo, "score", "--model", "absent")
    call(repo, "install")
    live_model(repo).parent.mkdir(exist_ok=True)
    for name in ("truncated", "newer"):
        live_model(repo).write_bytes(BAD[name][0]())
        assert BAD[name][1] in refusal(repo, "score")
    repo.stage({"a.py": "x = 2\n"})
    done = repo.try_git("commit", "-q", "-m", "More")
    assert done.returncode == 0 and done.stderr.count("\n") == 1 and "newer format" in done.stderr
    call(repo, "train")  # It learns nothing here, so it keeps a later release's model but not a damaged one.
    assert live_model(repo).read_bytes() == BAD["newer"][0]()
    live_model(repo).write_bytes(BAD["truncated"][0]())
    call(repo, "train")
    assert scored(repo)[0]["model"] == "shipped"


ODD = [
    None,
    True,
    0,
    -1,
    1,
    0.5,
    1e29,
    -1e29,
    10**18,
    10**29,
    1e-320,
    math.nan,
    "",
    "\ud800\x1b",
    [],
    {},
    [0],
    [[]],
]


def mutant(rng):
    path, value = [], json.loads(CONTENT)
    while isinstance(value, dict | list) and value and (not path or rng.random() < 0.9):
        keys = [*value, *["parts"] * 8 * (not path)] if isinstance(value, dict) else range(len(value))
        path.append(rng.choice(keys))
        value = value[path[-1]]
    if path[-1] in ("skip", "feature") and rng.random() < 0.8:
        return changed(path, packed("H", rng.randrange(-30, 30), rng.choice([0, 1, 2, 3, 22, 23, 65535])))
    if path[-1] in ("value", "threshold") and rng.random() < 0.8:
        return changed(path, packed("f", rng.randrange(-30, 30), rng.choice([0, 1, -1, 3e38, math.inf])))
    if isinstance(value, list | str) and rng.random() < 0.3:
        return changed(path, rng.choice([value[:-1], value * 2, value[::-1], value[:-4]]))
    return changed(path, rng.choice(ODD))


def loads_and_scores(content):
    try:
        model = parse_model(content, "m")
    except JitError as error:
        assert str(error).isprintable()
        return False
    for row in ROWS:
        assert 0 <= model.probability(row) <= 1
        assert 0 <= Scale.of_model(model, 20).rate(model, row)[1] <= 100
        assert all(map(math.isfinite, model.attributions(row).values()))
    assert model.band(model.high_from) == "high"
    return True


def test_any_model_with_a_valid_checksum_is_refused_or_scores(repo):
    rng = random.Random(0)
    usable = [content for content in (mutant(rng) for _ in range(400)) if loads_and_scores(content)]
    assert 20 < len(usable) < 300
    repo.commit(files={"src/parser.py": code("a", 99)})
    for content in usable[:10]:
        (repo.path / "m.json").write_bytes(content)
        assert call(repo, "score", "--model", "m.json").out.replace("\n", "").isprintable()


@pytest.mark.parametrize("time", [-1, 10**12, 10**18, 10**29])
def test_an_impossible_date_does_not_crash_the_doctor(repo, time):
    repo.commit(files={".jitpredict.toml": 'model = "m.json"', "m.json": changed(["trained", "time"], time)})
    assert "out of range" in "".join(call(repo, "doctor", expect=None)[1:])
