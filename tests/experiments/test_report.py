import dataclasses
import json
import re
import shutil
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import env
from experiments import launch
from experiments.measures.groups import Group
from experiments.reporting import page
from experiments.settings import ControlSettings, CurriculumSettings

MARKUP = "</pre></svg><script>document.title='hit'</script><img src=x onerror=alert(1)>&lt;$\\x$"


class Unruly:
    """Sends markup, then every byte, and has markup for each name that it can give."""

    model_names = (MARKUP, "_second\x00\ud7ff")
    choice = steps = 0

    def step(self, byte, reward):
        self.steps += 1
        self.choice = self.steps % 2
        return (MARKUP.encode() + bytes(range(256)))[(self.steps - 1) % (len(MARKUP) + 256)]

    def explain(self):
        return [MARKUP]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for seed in range(2):
        options = {
            "tasks": ("micro4", "micro5.7", "mini1"),
            "seed": seed,
            "patience": 1200,
            "skip_stuck": True,
        }
        launch.run(CurriculumSettings(agent=MARKUP, explain=True, **options), folder / f"a{seed}", Unruly())
        launch.run(CurriculumSettings(agent="expert", **options), folder / f"b{seed}")
        launch.run(ControlSettings(agent="random", seed=seed, max_steps=300), folder / f"c{seed}")
    return folder


@pytest.fixture(scope="module")
def html(runs):
    from experiments import report

    assert report.main([str(runs), "--out", str(runs / "page.html"), "--title", MARKUP]) == 0
    return (runs / "page.html").read_text()


def test_the_page_has_every_part_and_refers_to_nothing_outside_itself(html):
    parsed = Parsed(html)
    sections = {value for name, value in parsed.attributes if name == "id"}
    assert sections >= {"progress", "scores", "accuracy", "models", "control", "exchanges", "runs"}
    assert (parsed.tags.count("svg"), parsed.tags.count("details")) == (4, 4)
    links = [value for name, value in parsed.attributes if name.endswith(("href", "src"))]
    assert links
    assert all(link.startswith(("#", "data:")) for link in links)
    assert not re.search(r"https?:|url\([^#]|@import", html)


def test_whatever_a_learner_sent_or_is_called_stays_text(html):
    parsed = Parsed(html)
    assert not {"script", "img"}.intersection(parsed.tags)
    assert any(text.startswith(f"learner |{MARKUP}{'·' * 32} !") for text in parsed.texts)
    assert all(character.isprintable() for character in html.replace("\n", ""))


def test_in_chromium_the_columns_align_the_figures_show_and_nothing_overflows(html, tmp_path):
    # Whatever its flags, Chromium looks for a route to the outside. So it gets a namespace with no network.
    offline = ["unshare", "--map-root-user", "--net"]
    if not (shutil.which("chromium") and shutil.which("unshare")) or subprocess.call([*offline, "true"]):
        pytest.skip("needs chromium, and unshare to keep it off the network")
    probe = """<script>
        const edges = node => { const range = document.createRange(); range.selectNodeContents(node);
            const box = range.getBoundingClientRect(); return [box.left, box.right].map(Math.round).join(); };
        document.querySelectorAll("details").forEach(each => each.open = true);
        document.body.textContent = JSON.stringify({
            aligned: [...document.querySelectorAll("pre")].map(pre => {
                const teacher = pre.childNodes[1];
                teacher.splitText(teacher.length - 1);  // Without its line break.
                return new Set([teacher, ...pre.querySelectorAll("b, i")].map(edges)).size == 1;
            }),
            figures: [...document.querySelectorAll("svg")].map(svg => svg.clientHeight > 150),
            overflow: document.documentElement.scrollWidth > innerWidth,
            injected: document.scripts.length - 1 + document.images.length,
            title: document.title,
        }).replaceAll(/[<>&]/g, each => "\\\\u00" + each.charCodeAt(0).toString(16));
    </script>"""
    # The page's own policy would stop the probe, and would hide a script that had slipped in.
    unguarded, policies = re.subn(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", html)
    (tmp_path / "page.html").write_text(unguarded.replace("</body>", probe + "</body>"))
    flags = "--headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update"
    more = [
        f"--user-data-dir={tmp_path}/profile",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--no-proxy-server",
    ]
    command = [*offline, "chromium", *flags.split(), *more, "--window-size=700,900", "--dump-dom"]
    dom = subprocess.run([*command, (tmp_path / "page.html").as_uri()], capture_output=True, timeout=180)
    found = json.loads(re.search(r"<body>(\{.*\})", dom.stdout.decode())[1])
    assert policies == 1
    assert len(found["aligned"]) >= 20
    assert found == {
        "aligned": [True] * len(found["aligned"]),
        "figures": [True] * 4,
        "overflow": False,
        "injected": 0,
        "title": MARKUP,
    }


def test_the_exchanges_of_many_runs_stay_within_their_budget(tmp_path):
    class Quotes:
        def step(self, byte, reward):
            return ord('"')  # Five bytes of HTML.

    settings = CurriculumSettings(agent="quotes", tasks=env.TASKS, patience=250, skip_stuck=True)
    run = launch.run(settings, tmp_path, Quotes())
    runs = [dataclasses.replace(run, settings=dataclasses.replace(settings, seed=n)) for n in range(50)]
    shown, left_out = page._dialogues([Group("a", runs[:25]), Group("b", runs[25:])], page._template().module)
    assert len("".join(shown).encode()) < 2_000_000
    assert len(shown) + left_out == 50
    assert {"<b>a</b>", "<b>b</b>"} == {re.search(r"<b>.</b>", each)[0] for each in shown}


def test_the_first_figure_can_be_saved_alone_and_is_the_same_each_time(call, runs, here):
    for name in ("a.svg", "b.SVG", "new/c.png"):
        assert call("report", runs / "a0", runs / "a1", "--figure", name, "--log-steps").code == 0
    assert (here / "a.svg").read_bytes() == (here / "b.SVG").read_bytes()
    assert "a player told the rules" in "".join(ElementTree.parse(here / "a.svg").getroot().itertext())
    assert (here / "new/c.png").read_bytes().startswith(b"\x89PNG")
    assert not (here / "report.html").exists()


def test_runs_without_a_step_still_give_a_page(call, here):
    launch.run(CurriculumSettings(agent="silent", tasks=("micro1", "micro2"), max_steps=0), "r/a")
    launch.run(ControlSettings(agent="random", max_steps=0), "r/b")
    assert call("report r").code == 0
    assert "2 runs, 0 steps" in (here / "report.html").read_text()


def test_bad_input_gets_one_line_and_overwrites_nothing(call, runs, here):
    shutil.copytree(runs / "b0", "r")
    before = (here / "r/result.json").read_bytes()
    assert call("report r --out r/result.json").refused("is no page")
    assert call("report r --out r").refused("is a folder")
    assert call("report r --figure a.gif").refused(".svg, .png or .pdf")
    assert call("report r --figure r/result.json/a.svg").refused("cannot write")
    (here / "r/transcript.bin.gz").write_bytes(b"torn")
    assert call("report r").refused("transcript.bin.gz")
    assert (here / "r/result.json").read_bytes() == before
    assert not (here / "report.html").exists()
