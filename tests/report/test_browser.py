import html
import json
import re

import pytest
from chromium import PROGRAM, browse

pytestmark = pytest.mark.skipif(PROGRAM is None, reason="needs chromium on PATH")

# The report may run no script, so a page around it does the measuring. Frames give the widths.
PROBE = """<!doctype html><body><pre></pre>{frames}<script>
onload = () => document.querySelector("pre").textContent = JSON.stringify(
  [...document.querySelectorAll("iframe")].map(({{contentDocument: page, contentWindow: view}}) => ({{
    overflow: page.documentElement.scrollWidth - view.innerWidth,
    paper: view.getComputedStyle(page.body).backgroundColor,
    charts: [...page.querySelectorAll(".plot svg")].map(chart => chart.getBoundingClientRect().width),
    foreign: page.querySelectorAll("script, img").length,
    ran: "ran" in view,
  }})));
</script>"""
LIGHT, DARK = "rgb(251, 250, 247)", "rgb(20, 25, 28)"


def measure(folder, frames, *options):
    tags = (f'<iframe width={width} srcdoc="{html.escape(page)}"></iframe>' for page, width in frames)
    (folder / "probe.html").write_text('<meta charset="utf-8">' + PROBE.format(frames="".join(tags)), "utf-8")
    dom = browse(folder / "probe.html", "--dump-dom", *options).stdout
    return json.loads(re.search(r"<pre>(.*?)</pre>", dom)[1])


def test_it_fits_a_desktop_and_a_phone_and_its_policy_stops_scripts(reported, tmp_path):
    page = reported[1].read_text("utf-8")
    tampered = page.replace("<main>", "<main><script>ran = 1</script>")
    *views, attacked = measure(tmp_path, [(page, 1200), (page, 700), (page, 320), (tampered, 1200)])
    for view in views:
        assert (view["overflow"], view["paper"], view["foreign"]) == (0, LIGHT, 0)
        assert len(view["charts"]) == 3 and min(view["charts"]) > 150
    assert attacked["foreign"] == 1 and not attacked["ran"]


def test_it_has_a_dark_side(reported, tmp_path):
    frames = [(reported[1].read_text("utf-8"), 1200)]
    assert measure(tmp_path, frames, "--blink-settings=preferredColorScheme=0")[0]["paper"] == DARK


def test_it_prints_on_a_few_pages_without_a_complaint(reported, tmp_path):
    done = browse(reported[1], f"--print-to-pdf={tmp_path / 'report.pdf'}")
    assert ":CONSOLE" not in done.stderr
    assert 2 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "report.pdf").read_bytes())) <= 6
