"""The manual's examples run. The one that needs desktop Slicer is in test_desktop.py."""

import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from helpers import ROOT
from ScarSegLib.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(import ScarSegLib.*?)```", (ROOT / "docs" / "python.md").read_text(), re.S)
    assert len(examples) == 2
    for example in examples:
        exec(example, {})


def test_the_command_line_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "".join((ROOT / "docs" / f"{page}.md").read_text() for page in ("command-line", "batches", "studies"))
    commands = re.findall(r"^scarseg (.*)$", text, re.M)
    assert len(commands) > 10
    assert [command for command in commands if main(shlex.split(command))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_a_new_method_is_one_file_and_one_registry_entry(files, tmp_path):
    methods = shutil.copytree(ROOT / "ScarSegLib", tmp_path / "ScarSegLib") / "methods"
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "development.md").read_text(), re.S)
    (methods / "brightest.py").write_text(code)
    registry = (methods / "registry.py").read_text()
    (methods / "registry.py").write_text(registry.replace("auto, ", "auto, brightest, "))
    command = "segment in/lge.nii.gz --chamber lv --wall in/wall.nii.gz --method brightest --set percent=20 --out out"
    subprocess.run([sys.executable, "-m", "ScarSegLib", *command.split()], cwd=tmp_path, check=True)
    assert json.loads((tmp_path / "out" / "result.json").read_bytes())["scar_percent"] == pytest.approx(20, abs=0.5)
