"""A report as HTML. The page runs no script and loads nothing, and its policy forbids both."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from jitpredict import __version__
from jitpredict.files.results import numeral
from jitpredict.files.survey_text import track_record
from jitpredict.output.safe import plain
from jitpredict.report import catches, charts
from jitpredict.report.gather import Report
from jitpredict.scoring.text import first_place, percent
from jitpredict.wording import day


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
        titles=catches.TITLES,
        model=catches.MODEL,
    )
