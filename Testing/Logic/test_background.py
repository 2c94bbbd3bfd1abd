import time
from pathlib import Path

import pytest

from ScarSegLib import InputError, read_case_list, train
from ScarSegSlicer import background


def ignore(*_state):
    pass


class Script:
    """Runs its code in whichever process unpickles it."""

    def __init__(self, code):
        self.code = code

    def __reduce__(self):
        return exec, (self.code,)


def test_it_gives_the_same_model_and_reports_progress(cohort):
    cases, titles = read_case_list(cohort / "cases.csv"), set()
    model = background.run(lambda title, *_: titles.add(title), train, cases, "nsd")
    assert model.summary() == train(cases, "nsd").summary()
    assert "Reading" in titles


def test_refused_input_keeps_its_message(cohort):
    with pytest.raises(InputError, match=r"^The method otsu is not trained"):
        background.run(ignore, train, read_case_list(cohort / "cases.csv"), "otsu")


def test_a_crash_is_reported():
    with pytest.raises(InputError, match=r"without a result.*last words"):
        background.run(ignore, Script("import sys; sys.exit('last words')"))


def test_work_that_reports_nothing_is_ended_at_once_and_leaves_no_folder(tmp_path):
    note = tmp_path / "note"

    def cancel(*_state):
        if note.exists() and note.read_text():
            raise InputError("Cancelled.")

    started = time.monotonic()
    with pytest.raises(InputError, match="Cancelled"):
        background.run(
            cancel, Script(f"import os, time; print(os.getcwd(), file=open({str(note)!r}, 'w')); time.sleep(100)")
        )
    assert time.monotonic() - started < 50
    assert not Path(note.read_text().strip()).exists()
