"""The manual's examples run. The one that needs desktop Slicer is in test_desktop.py."""

import ast
import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from helpers import ROOT, read_table
from ScarSegLib.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(import ScarSegLib.*?)```", (ROOT / "docs" / "python.md").read_text(), re.S)
    assert len(examples) == 2
    for example in examples:
        exec(example, {})


def commands_on(*pages):
    return re.findall(r"^scarseg (.*)$", "".join((ROOT / "docs" / f"{page}.md").read_text() for page in pages), re.M)


def failing(commands):
    return [command for command in commands if main(shlex.split(command))]


def test_the_command_line_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = commands_on("command-line", "batches", "studies")
    assert len(commands) > 10
    assert failing(commands) == []


def test_the_examples_of_learned_run_with_one_network(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    evaluate, train, batch = commands_on("learned")
    quick = evaluate.replace("learned", "learned:networks=1"), f"{train} --set networks=1"
    assert failing([*commands_on("batches")[:-1], *quick, batch]) == []


def test_the_readmes_own_scan_runs_alone_and_with_a_label_file(stored, monkeypatch):
    monkeypatch.chdir(stored[0])
    (command,) = re.findall(r"^.venv/bin/scarseg (.*)$", readme := (ROOT / "README.md").read_text(), re.M)
    (contours,) = re.findall(r"`(--cavity .*?)`", readme)
    assert failing([command, f"{command} {contours}"]) == []


def test_troubleshooting_quotes_messages_that_exist():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in ROOT.glob("ScarSeg*/**/*.py"))
    texts = [node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    quotes = re.findall(r'^\| "(.*?)" \|', (ROOT / "docs" / "troubleshooting.md").read_text(), re.M)
    parts = [part.strip() for quote in quotes for part in quote.split("...")]
    assert len(quotes) > 20
    assert [part for part in parts if not any(part in text for text in texts if isinstance(text, str))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)$", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_a_new_method_or_measure_is_one_file_and_one_registry_entry(files, tmp_path):
    library = shutil.copytree(ROOT / "ScarSegLib", tmp_path / "ScarSegLib")
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "development.md").read_text(), re.S)
    for (folder, name, first), code in zip(
        [("methods", "brightest", "auto"), ("measures", "slices", "lesions")], examples, strict=True
    ):
        (library / folder / f"{name}.py").write_text(code)
        registry = library / folder / "registry.py"
        registry.write_text(registry.read_text().replace(f" {first}, ", f" {first}, {name}, "))
    (tmp_path / "cases.csv").write_text("case,chamber,image,wall\none,lv,in/lge.nii.gz,in/wall.nii.gz\n")
    command = "batch cases.csv --method brightest --set percent=20 --report --out out"
    subprocess.run([sys.executable, "-m", "ScarSegLib", *command.split()], cwd=tmp_path, check=True)
    record, (row,) = (
        json.loads((tmp_path / "out/one/result.json").read_bytes()),
        read_table(tmp_path / "out/results.csv"),
    )
    assert record["scar_percent"] == pytest.approx(20, abs=0.5)
    assert record["findings"]["slices"]["scarred_slices"] == int(row["scarred_slices"]) > 3
    assert "Slices with scar" in (tmp_path / "out/one/report.html").read_text(encoding="utf-8")
