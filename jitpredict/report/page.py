"""Gathering a report, and writing it as HTML. The page runs no script and loads nothing."""

import re
from base64 import b64encode
from collections.abc import Callable
from contextlib import closing
from hashlib import sha256
from importlib.resources import files
from itertools import islice
from typing import NamedTuple, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from jitpredict import __version__
from jitpredict.errors import JitError
from jitpredict.files.results import Survey, numeral
from jitpredict.files.survey import survey_files
from jitpredict.files.survey_text import track_record
from jitpredict.hazards.finder import switched_on
from jitpredict.history.history import History
from jitpredict.history.opening import with_history
from jitpredict.history.selection import Selection
from jitpredict.labels.dataset import Dataset, load_dataset
from jitpredict.labels.quality import Quality, label_quality
from jitpredict.learning.classifiers import Recipe
from jitpredict.learning.cluster import back_end
from jitpredict.output.safe import plain
from jitpredict.project import Project, open_project
from jitpredict.report import charts
from jitpredict.report.hazards import HazardRecord, replay
from jitpredict.report.record import MODEL, TITLES, TrackRecord
from jitpredict.scoring.model.file import find_model, shipped_model
from jitpredict.scoring.model.model import Model
from jitpredict.scoring.scorer import Scorer
from jitpredict.scoring.text import first_place
from jitpredict.scoring.verdict import Verdict
from jitpredict.training.backtest import run_backtest
from jitpredict.training.local import Options
from jitpredict.training.samples import Samples
from jitpredict.wording import day, percent

_RECENT, _REPLAYED = 100, 1000

Section = TypeVar("Section")


class Scored(NamedTuple):
    time: int
    verdict: Verdict


class Report(NamedTuple):
    """It holds no author. A section that the history is too small for is the text that says why."""

    name: str
    head: str
    time: int
    shallow: bool
    seed: int
    record: TrackRecord | str
    recent: list[Scored]
    """Riskiest first, by their scores alone."""
    survey: Survey | str
    quality: Quality
    hazards: HazardRecord | None = None


def gather(location: str, rev: str, model_path: str | None, options: Options) -> Report:
    project = open_project(location)
    model = find_model(project, model_path)

    def job(history: History) -> Report:
        dataset = load_dataset(history, Selection(rev), options.jobs)
        with closing(replay(history, dataset, _REPLAYED, jobs=options.jobs)) as replaying:
            replayed = list(islice(replaying, 1))  # Workers read on while the backtest runs here.
            record = _or_why_not(lambda: _record(dataset, options))
            replayed += replaying
        return Report(
            name=_name(project, location),
            head=dataset.head.hash,
            time=dataset.clock[-1],
            shallow=bool(project.repository.boundary),
            seed=options.seed,
            record=record,
            recent=_recent(history, dataset, model),
            survey=_or_why_not(lambda: survey_files(history, dataset, options.seed, options.jobs)),
            quality=label_quality(dataset),
            hazards=HazardRecord.of(replayed, switched_on(project.settings)),
        )

    with back_end(None, options.jobs):
        return with_history(project, job, options.progress)


def _name(project: Project, location: str) -> str:
    """The last part of its path or URL: the rest may hold a user's name or a token."""
    repository = project.repository
    remote = not repository.work_tree and re.match(r"[a-z+]+://|[^/]+@", location)
    place = location.partition("?")[0] if remote else repository.work_tree or repository.common_dir
    return re.split(r"[/\\:@]", re.sub(r"[/\\]*(\.git)?[/\\]*$", "", place))[-1] or "repository"


def _or_why_not(section: Callable[[], Section]) -> Section | str:
    try:
        return section()
    except JitError as error:
        if type(error) is not JitError:  # Git or a worker failed, which says nothing about the history.
            raise
        return str(error)


def _record(dataset: Dataset, options: Options) -> TrackRecord:
    backtest = run_backtest(Samples.of(dataset), list(TITLES), shipped_model(), options, Recipe(options.seed))
    return TrackRecord.of(backtest, options.seed)


def _recent(history: History, dataset: Dataset, model: Model) -> list[Scored]:
    nodes = [example.node for example in reversed(dataset.examples[-_RECENT:])]
    verdicts = Scorer(history, model).commits([node.hash for node in nodes])
    scored = [
        Scored(node.time, verdict.with_hazards(())) for node, verdict in zip(nodes, verdicts, strict=True)
    ]
    return sorted(scored, key=lambda each: -each.verdict.probability)


def _visible(value: object) -> object:
    """Escaping leaves control characters and direction overrides, which could disguise a path."""
    return plain(value) if type(value) is str else value


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "share": "{:.0%}".format,
        "points": lambda share: f"{100 * share:+z.1f}".replace("-", "\N{MINUS SIGN}"),
        "at": "{:.2f}%".format,
        "number": numeral,
        "risk": percent,
        "first_place": first_place,
        "day": day,
        "track_record": track_record,
    }
    style = (files(__package__) / "templates" / "page.css").read_text(encoding="utf-8")
    return environment.get_template("page.html").render(
        report._asdict(),
        style=Markup(style),
        style_hash=Markup(b64encode(sha256(style.encode()).digest()).decode()),
        version=__version__,
        charts=charts,
        titles=TITLES,
        model=MODEL,
    )
