"""The page, the live page and the other files of a run."""

import html
import json
import re
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import pytest

import dalembert


def start(run):
    return {value["name"]: value["value"] for value in run["summary"]["start"]}


def test_a_notebook_gets_the_whole_page_in_a_frame():
    page = dalembert.example("pendulum").show(set={"l": 2}, duration=1)
    framed = re.fullmatch(r'<iframe [^<>]*srcdoc="([^"<>]*)"></iframe>', page._repr_html_())
    assert html.unescape(framed[1]) == page.html
    data = json.loads(re.search(r'id="data">(.*?)</script>', page.html)[1])
    assert (start(data["run"])["l"], data["run"]["summary"]["t"]) == (2, 1)
    assert "<math" in data["equations"]


def test_a_run_writes_the_files_that_are_asked_for(tmp_path):
    model = dalembert.example("pendulum")
    run = model.run(out=tmp_path, plots=False, html=True, gltf=True, svg=True)
    assert {"report.html", "motion.glb", "positions.svg"} <= set(run.summary["files"])
    assert (tmp_path / "motion.glb").read_bytes().startswith(b"glTF")
    with pytest.raises(dalembert.ModelError, match="name a folder"):
        model.run(html=True)


def test_the_live_page_is_served_until_it_is_closed():
    fetch = build_opener(ProxyHandler({})).open
    with dalembert.example("pendulum").view(set={"l": "2*m"}) as viewer:
        settings = json.load(fetch(viewer.url + "state"))["settings"]
        answer = json.load(fetch(viewer.url + "run", json.dumps([*settings, ["m", "3"]]).encode()))
        assert start(answer["run"])["l"] == 6
    with pytest.raises((URLError, ConnectionError)):
        fetch(viewer.url, timeout=5)
