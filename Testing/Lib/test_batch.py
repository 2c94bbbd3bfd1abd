import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from dicom_writer import save, slices
from helpers import ROOT, phantom, read_table
from ScarSegLib import Analysis, Extras, InputError, Workers, evaluate, read_case_list, run_batch, save_evaluation
from ScarSegLib.cli import main
from ScarSegLib.cohort import analysis as analysis_module
from ScarSegLib.formats.safe_writing import locked
from ScarSegLib.formats.tables import write_table

posix_only = pytest.mark.skipif(os.name != "posix", reason="It needs signals and resource limits.")


def contents(folder):
    """Without the hidden files, which are bookkeeping."""
    files = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {str(file): (folder / file).read_bytes() for file in files if not file.name.startswith(".")}


def arguments(cases, out, *more):
    return ["batch", str(cases), "--out", str(out), *more]


def start(cases, out, **options):
    command = [sys.executable, "-m", "ScarSegLib", *arguments(cases, out, "--jobs", "2")]
    return subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True, start_new_session=True, **options)


def listed(folder, cohort, names, **cells):
    files = {"image": cohort / "0/lge.nii.gz", "wall": cohort / "0/wall.nii.gz", "chamber": "lv", **cells}
    lines = [["case", *files], *([f'"{name}"', *map(str, files.values())] for name in names)]
    (folder / "cases.csv").write_text("\n".join(map(",".join, lines)), encoding="utf-8")
    return folder / "cases.csv"


@pytest.fixture(scope="module")
def undisturbed(cohort, tmp_path_factory):
    out = tmp_path_factory.mktemp("undisturbed")
    run_batch(read_case_list(cohort / "cases.csv"), out)
    return contents(out)


@pytest.fixture
def own_cohort(cohort, tmp_path):
    return shutil.copytree(cohort, tmp_path / "in")


def test_parallel_work_gives_the_same_files(cohort, undisturbed, tmp_path, capsys):
    assert main(arguments(cohort / "cases.csv", tmp_path, "--jobs", "2")) == 0
    assert contents(tmp_path) == undisturbed
    assert "5 of 5" in capsys.readouterr().err
    for row in read_table(tmp_path / "results.csv"):
        record = json.loads((tmp_path / row["case"] / "result.json").read_bytes())
        assert (row["status"], float(row["scar_ml"])) == ("ok", pytest.approx(record["scar_ml"]))


@pytest.mark.extras
def test_a_dask_cluster_gives_the_same_files(cohort, undisturbed, tmp_path):
    import distributed

    with distributed.Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        workers = Workers(2, executor=client.get_executor(pure=False))
        run_batch(read_case_list(cohort / "cases.csv"), tmp_path, workers=workers)
    assert contents(tmp_path) == undisturbed


def test_a_bad_case_fails_alone_and_is_done_once_it_is_mended(own_cohort, undisturbed, tmp_path):
    scan, command = own_cohort / "1/lge.nii.gz", arguments(own_cohort / "cases.csv", tmp_path / "out", "--jobs", "1")
    whole = scan.read_bytes()
    scan.write_bytes(whole[:999])
    assert main(command) == 1
    rows = read_table(tmp_path / "out/results.csv")
    assert [row["status"] for row in rows] == ["ok", "failed", "ok", "ok", "ok"]
    assert rows[1]["message"].startswith("[image]: it is cut short")
    assert rows[1]["scar_ml"] == ""
    scan.write_bytes(whole)
    assert main(command) == 0
    assert contents(tmp_path / "out") == undisturbed


@posix_only
@pytest.mark.parametrize("stop", ["kill", "Ctrl-C"])
def test_a_stopped_batch_continues_to_the_same_files(cohort, undisturbed, tmp_path, stop):
    cases = tmp_path / "cases.csv"
    rows = [
        {**case.cells, "case": case.name + "+" * turn}
        for turn in range(3)
        for case in read_case_list(cohort / "cases.csv")
    ]
    write_table(
        [{**row, **{key: str(cohort / row[key]) for key in ("image", "cavity", "wall")}} for row in rows], cases
    )
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores Ctrl-C
    with start(cases, out := tmp_path / "out", preexec_fn=heed) as run:
        while len(list(out.glob("*/result.json"))) < 3 and run.poll() is None:
            time.sleep(0.005)
        os.killpg(run.pid, signal.SIGKILL if stop == "kill" else signal.SIGINT)
        said = run.communicate()[1]
    assert (run.returncode, "Traceback" in said) == (-signal.SIGKILL if stop == "kill" else 130, False)
    assert 3 <= run_batch(read_case_list(cases), out).reused < len(rows)
    run_batch(read_case_list(cases), tmp_path / "undisturbed")
    assert contents(out) == contents(tmp_path / "undisturbed")


@posix_only
def test_a_full_disk_leaves_no_broken_file_and_the_batch_continues(cohort, undisturbed, tmp_path):
    import resource

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    with start(cohort / "cases.csv", tmp_path, preexec_fn=limit_file_size) as run:
        assert "Traceback" not in run.communicate()[1]
    assert run.returncode == 1
    assert list(contents(tmp_path)) == ["results.csv"]
    run_batch(read_case_list(cohort / "cases.csv"), tmp_path)
    assert contents(tmp_path) == undisturbed


@pytest.mark.parametrize("moves", range(1, 7))
def test_a_stop_between_any_two_files_of_a_case_can_be_continued(cohort, undisturbed, tmp_path, monkeypatch, moves):
    cases, replace, left = read_case_list(cohort / "cases.csv")[:1], Path.replace, iter(range(moves - 1))

    def replace_or_stop(path, target):
        if next(left, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    run_batch(cases, tmp_path, Analysis("nsd"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace_or_stop)
        run_batch(cases, tmp_path)
    assert run_batch(cases, tmp_path).reused == 0
    assert contents(tmp_path / "0") == {name[2:]: data for name, data in undisturbed.items() if name[0] == "0"}


def test_a_case_is_redone_when_its_inputs_settings_or_the_version_change(own_cohort, tmp_path, monkeypatch):
    def reused(**parameters):
        cases = read_case_list(own_cohort / "cases.csv")
        return run_batch(cases, tmp_path / "out", Analysis("nsd", parameters)).reused

    assert (reused(), reused(n=5)) == (0, 5)
    (own_cohort / "1/lge.nii.gz").touch()
    shutil.copy(own_cohort / "0/lge.nii.gz", own_cohort / "2/lge.nii.gz")
    assert (reused(), reused(n=3), reused(n=3)) == (4, 0, 5)
    (tmp_path / "out/3/scar.nii.gz").unlink()
    assert reused(n=3) == 4
    monkeypatch.setattr(analysis_module, "__version__", "99")
    assert reused(n=3) == 0


def test_a_correction_is_pointed_out_and_never_overwritten(cohort, tmp_path):
    cases = read_case_list(cohort / "cases.csv")[:2]
    run_batch(cases, tmp_path)
    (tmp_path / "1/scar.seg.nrrd").write_bytes(b"corrected")
    before = contents(tmp_path / "1")
    assert "scar.seg.nrrd was edited" in run_batch(cases, tmp_path).rows[1]["warnings"]
    rows = run_batch(cases, tmp_path, Analysis("nsd")).rows
    assert [row["status"] for row in rows] == ["ok", "failed"]
    assert rows[1]["message"].startswith("scar.seg.nrrd: it was edited")
    assert contents(tmp_path / "1") == before


def test_a_rerun_without_the_scans_shows_no_outdated_numbers_and_keeps_the_finished_table(own_cohort, tmp_path):
    cases, out = read_case_list(own_cohort / "cases.csv")[:1], tmp_path / "out"
    finished = run_batch(cases, out).table.read_bytes()
    (own_cohort / "0/lge.nii.gz").unlink()
    again, _ = run_batch(cases, out), run_batch(cases, out)
    assert (again.rows[0]["status"], again.rows[0]["scar_ml"]) == ("failed", None)
    assert "results-earlier-1.csv" in again.notes[0]
    assert [path.read_bytes() for path in out.glob("results-*.csv")] == [finished]


def test_an_early_stop_leaves_the_finished_table(cohort, tmp_path):
    def stop(_title, done, _total):
        if done:
            raise KeyboardInterrupt

    cases = read_case_list(cohort / "cases.csv")[:2]
    finished = run_batch(cases, tmp_path, Analysis("otsu")).table.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        run_batch(cases, tmp_path, Analysis("nsd"), Workers(progress=stop))
    assert [path.read_bytes() for path in tmp_path.glob("*.csv")] == [finished]


def test_a_cases_own_thickness_wins_in_a_batch_and_in_an_evaluation(cohort, tmp_path):
    def cases(wall_mm):
        files = {"wall": "", "cavity": cohort / "0/cavity.nii.gz", "truth": cohort / "0/truth.nii.gz"}
        return read_case_list(listed(tmp_path, cohort, ["a"], wall_mm=wall_mm, **files))

    for cell, used_mm in ("6", 6), ("7", 7), ("", 9):
        (row,) = run_batch(cases(cell), tmp_path, Analysis("otsu", anatomy={"wall_mm": 9, "find": False})).rows
        assert json.loads((tmp_path / "a/result.json").read_bytes())["wall"]["thickness_mm"] == used_mm
        assert row["wall_mm"] == cell
    thin, thick = (evaluate(cases(cell), "otsu").scores[0]["true_scar_percent"] for cell in ("6", "12"))
    assert thin > 1.5 * thick


def test_an_evaluation_without_its_scans_keeps_the_finished_scores(own_cohort, tmp_path):
    cases = read_case_list(own_cohort / "cases.csv")[:1]
    save_evaluation(evaluate(cases, "otsu"), tmp_path / "out")
    finished = (tmp_path / "out/scores.csv").read_bytes()
    (own_cohort / "0/lge.nii.gz").unlink()
    save_evaluation(evaluate(cases, "otsu"), tmp_path / "out")
    assert (tmp_path / "out/scores-earlier-1.csv").read_bytes() == finished


def test_no_failure_stores_the_name_of_a_file_or_a_folder(cohort, tmp_path):
    folder = shutil.copytree(cohort / "0", tmp_path / "Doe, Zoë (1955)")
    scan = (folder / "lge.nii.gz").rename(folder / "Doe.nii.gz")
    (folder / "Doe cut.nii.gz").write_bytes(scan.read_bytes()[:999])
    (folder / "Doe.mhd").write_text("NDims = Doe\nElementDataFile = LOCAL\n")
    (folder / "Doe.fcsv").write_text("Doe")
    for name, kept in ("Doe gap", [0, 1, 3]), ("Doe cut", [0, 1, 2]):
        datasets = slices(phantom("lv").image)
        for file in list(save([datasets[index] for index in kept], folder / name / "Doe").iterdir()):
            last = file.rename(file.with_name(f"Doe {file.name}"))
    last.write_bytes(last.read_bytes()[:300])
    faults = [
        *({"image": name} for name in ("Doe cut.nii.gz", "Doe gone", "Doe.mhd", "Doe gap", "Doe cut")),
        {"image": f"Doe cut/Doe/{next(file.name for file in last.parent.iterdir() if file != last)}"},
        *({"wall": name} for name in ("Doe.nii.gz", "Doe.nii.gz:Wall", "Doe.nrrd:2", "Doe gap")),
        {"landmarks": "Doe.fcsv"},
    ]
    usual = {"image": "Doe.nii.gz", "wall": "wall.nii.gz"}
    rows = [{key: f"{folder.name}/{name}" for key, name in (usual | fault).items()} for fault in faults]
    write_table([{"case": index, **row} for index, row in enumerate(rows)], tmp_path / "cases.csv")
    done = run_batch(
        read_case_list(tmp_path / "cases.csv", "lv"), tmp_path / "out", Analysis(extras=Extras(report=True))
    )
    for row, (column,) in zip(done.rows, faults, strict=True):
        assert re.match(rf"\[(a file of |image, )?{column}\]: ", row["message"])
        assert "Doe" in str(done.failures[row["case"]])
    assert [path for path in (tmp_path / "out").rglob("*.*") if b"Doe" in path.read_bytes()] == []


@posix_only
def test_written_files_get_their_folders_permissions(cohort, tmp_path, monkeypatch):
    def replace(path, target, replace=Path.replace):
        modes.add(path.parent.stat().st_mode & 0o777)  # on Windows a file keeps the rights of where it was made
        return replace(path, target)

    modes, umask = set(), os.umask(0o002)
    monkeypatch.setattr(Path, "replace", replace)
    try:
        run_batch(read_case_list(cohort / "cases.csv")[:1], tmp_path, Analysis("otsu"))
    finally:
        os.umask(umask)
    assert modes == {0o775}
    assert {path.stat().st_mode & 0o777 for path in tmp_path.rglob("*.*")} == {0o664}


def test_results_can_go_beside_the_inputs_without_touching_them(own_cohort):
    shutil.copy(own_cohort / "1/truth.nii.gz", own_cohort / "1/scar.nii.gz")
    before = contents(own_cohort)
    rows = run_batch(read_case_list(own_cohort / "cases.csv")[:2], own_cohort).rows
    assert [row["status"] for row in rows] == ["ok", "failed"]
    assert before.items() <= contents(own_cohort).items()


def test_a_second_run_into_a_folder_is_refused(cohort, tmp_path):
    with locked(tmp_path), start(cohort / "cases.csv", tmp_path) as run:
        assert "another run is writing into it" in run.communicate()[1]
    assert (run.returncode, contents(tmp_path)) == (2, {})


def test_a_name_stays_inside_the_folder_and_stays_text(cohort, tmp_path):
    names = ["../up", "/root", r"..\up", "..", "C:x", "NUL", "results.csv", "=1+1", "007", "a%2F", "a/", "Zoë 心"]
    run_batch(read_case_list(listed(tmp_path, cohort, names)), tmp_path / "deep/out", Analysis("otsu"))
    assert len(list(tmp_path.rglob("result.json"))) == len(list(tmp_path.glob("deep/out/*/result.json"))) == len(names)
    written = [row["case"] for row in read_table(tmp_path / "deep/out/results.csv")]
    assert written == [f"'{name}" if name[0] == "=" else name for name in names]


def test_the_lists_other_columns_are_carried_without_hiding_a_result(cohort, tmp_path):
    cases = read_case_list(listed(tmp_path, cohort, ["a"], Site="Oslo", Status="post"))
    row = run_batch(cases, tmp_path / "out", Analysis("otsu")).rows[0]
    assert (row["Site"], row["status"], row["listed_Status"]) == ("Oslo", "ok", "post")


def test_a_table_that_is_open_in_excel_costs_no_work(cohort, undisturbed, tmp_path, monkeypatch):
    def replace(path, target, replace=Path.replace):
        if target.name == "results.csv":
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    done = run_batch(read_case_list(cohort / "cases.csv"), tmp_path)
    assert done.table.read_bytes() == undisturbed["results.csv"]
    assert "open in another program" in done.notes[0]


def test_notes_typed_into_the_table_are_kept(cohort, tmp_path):
    cases = read_case_list(cohort / "cases.csv")[:1]
    run_batch(cases, tmp_path).table.write_text("my notes")
    assert "results-edited-1.csv" in run_batch(cases, tmp_path).notes[0]
    assert (tmp_path / "results-edited-1.csv").read_text() == "my notes"


@pytest.mark.parametrize("analysis", [Analysis("nope"), Analysis("nsd", {"n": "x"}), Analysis(anatomy={"wall_mm": 99})])
def test_bad_settings_are_refused_before_any_work(cohort, tmp_path, analysis):
    with pytest.raises(InputError):
        run_batch(read_case_list(cohort / "cases.csv"), tmp_path / "out", analysis)
    assert not (tmp_path / "out").exists()
