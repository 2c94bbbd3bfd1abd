"""What can be done with the whole reading list."""

from collections.abc import Callable
from typing import Any

import qt
from slicer.i18n import tr as _

import ScarSegLib
from ScarSegLib.anatomy.finder.model import ANATOMY, AnatomyModel
from ScarSegLib.cohort.case_list import ListedCase
from ScarSegLib.methods.model import Model
from ScarSegLib.methods.registry import DEFAULT_METHOD, METHODS
from ScarSegLib.reading import all_readers
from ScarSegLib.study.evaluation_files import PAGE

from .. import background
from ..choices import Choices
from ..session import LEARNED, ReviewSession
from .controls import Change, button, folded_section, open_page, row_of
from .installing import ensure_installed
from .progress import progress_dialog

Action = Callable[[ReviewSession, Choices], str]


class CohortSection:
    def __init__(self, change: Change, session: Callable[[], ReviewSession | None]) -> None:
        self._session = session

        def control(name: str, text: str, tooltip: str, action: Action) -> qt.QPushButton:
            return button(name, text, tooltip, lambda: change(lambda choices: self._run(action, choices)))

        self.widget, form = folded_section("cohortSection", _("Whole list"))
        form.addRow(
            row_of(
                control(
                    "segmentAll",
                    _("Segment new cases"),
                    _("So that the table shows their burden and difficulty."),
                    _segment_new,
                ),
                control("export", _("Export table"), _("Every reader's numbers, as reviews.csv."), _export),
            )
        )
        form.addRow(
            row_of(
                control("combine", _("Consensus"), _("Of each case that several readers accepted."), _combine),
                control("evaluate", _("Evaluate"), _("Score the chosen method against the accepted cases."), _evaluate),
                control("train", _("Train"), _("Fit the chosen method, or Learned, to the accepted cases."), _train),
            )
        )
        form.addRow(
            control(
                "trainAnatomy",
                _("Train on the accepted anatomy"),
                _("So that the heart is found as you draw it."),
                _train_anatomy,
            )
        )

    def _run(self, action: Action, choices: Choices) -> str:
        session = self._session()
        assert session
        session.save(choices)
        return action(session, choices)


def _segment_new(session: ReviewSession, choices: Choices) -> str:
    with progress_dialog() as progress:
        session.reading_list.segment_new(
            lambda item: session.analysis(item, choices), ScarSegLib.Workers(progress=progress)
        )
    return _("Done. Click the table's Difficulty heading to read the hardest first.")


def _export(session: ReviewSession, _choices: Choices) -> str:
    return _("Wrote {path}").format(path=all_readers.export_table(session.reading_list))


def _combine(session: ReviewSession, _choices: Choices) -> str:
    with progress_dialog() as progress:
        count = all_readers.write_consensuses(session.reading_list, ScarSegLib.Workers(progress=progress))
    return _("Cases with a consensus: {count}. Each has consensus.seg.nrrd in its folder in {path}").format(
        count=count, path=session.reading_list.folder
    )


def _evaluate(session: ReviewSession, choices: Choices) -> str:
    cases = _cases_for(choices.method, session)
    parameters = (f"{key}={value}" for key, value in choices.parameters.get(choices.method, {}).items())
    entries = f"{DEFAULT_METHOD},{':'.join([choices.method, *parameters])}"
    with progress_dialog() as progress:
        evaluation = background.run(progress, ScarSegLib.evaluate, cases, entries)
    ScarSegLib.save_evaluation(evaluation, folder := session.reading_list.folder / all_readers.EVALUATION)
    open_page(folder / PAGE)
    return " ".join([_("Wrote {path}").format(path=folder / PAGE) + ".", *evaluation.notes])


def _train(session: ReviewSession, choices: Choices) -> str:
    method = METHODS[choices.method if METHODS[choices.method].trainer else LEARNED]
    assert method.trainer
    cases = _cases_for(method.name, session)
    known, chosen = method.trainer.parameters.described(), choices.parameters.get(method.name, {})
    parameters = {key: value for key, value in chosen.items() if key in known}
    with progress_dialog() as progress:
        model: Any = background.run(
            lambda _title, done, total: progress(_("Training"), done, total),
            ScarSegLib.train,
            cases,
            method.name,
            parameters,
        )
    _keep(model, model.summary().sha256, session, choices)
    return _("Trained on {count} cases. To use it, choose '{method}' under Method.").format(
        count=len(model.scans), method=method.title
    )


def _train_anatomy(session: ReviewSession, choices: Choices) -> str:
    cases = all_readers.accepted_anatomies(session.reading_list)
    ensure_installed("torch", "torch")
    with progress_dialog() as progress:
        model: Any = background.run(progress, ScarSegLib.train, cases, ANATOMY)
    _keep(model, model.sha256, session, choices)
    return _("Trained on {count} cases. The heart is now found with this model.").format(count=len(model.scans))


def _keep(model: Model | AnatomyModel, sha256: str, session: ReviewSession, choices: Choices) -> None:
    ScarSegLib.save_model(model, path := session.reading_list.folder / f"model-{model.method}-{sha256[:8]}.json")
    choices.models[model.method] = str(path)


def _cases_for(method: str, session: ReviewSession) -> list[ListedCase]:
    """The accepted ones. Nothing is installed for a list that has none."""
    cases = all_readers.accepted_cases(session.reading_list)
    if method == LEARNED:
        ensure_installed("sklearn", "scikit-learn")
    return cases
