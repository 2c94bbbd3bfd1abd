"""What can be done with the whole reading list."""

from __future__ import annotations

from collections.abc import Callable

import qt
from slicer.i18n import tr as _

import ScarSegLib
from ScarSegLib.io.evaluations import PAGE
from ScarSegLib.methods.registry import DEFAULT_METHOD, METHODS
from ScarSegLib.reading import all_readers

from ..session import ReviewSession
from ..settings import Settings
from .controls import Change, button, folded_section, open_page, row_of, workers_with_progress
from .installing import ensure_installed

Action = Callable[[ReviewSession, Settings, ScarSegLib.Workers], str]

_USUAL_TRAINED_METHOD = "learned"


class CohortSection:
    def __init__(self, change: Change, session: Callable[[], ReviewSession | None]) -> None:
        self._session = session

        def control(name: str, text: str, tooltip: str, action: Action) -> qt.QPushButton:
            return button(name, text, tooltip, lambda: change(lambda settings: self._run(action, settings)))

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

    def _run(self, action: Action, settings: Settings) -> str:
        session = self._session()
        assert session
        session.save(settings)
        with workers_with_progress() as workers:
            return action(session, settings, workers)


def _segment_new(session: ReviewSession, settings: Settings, workers: ScarSegLib.Workers) -> str:
    session.reading.segment_new(lambda item: session.analysis(item, settings), workers)
    return _("Done. Click the table's Difficulty heading to read the hardest first.")


def _export(session: ReviewSession, _settings: Settings, _workers: ScarSegLib.Workers) -> str:
    return _("Wrote {path}").format(path=all_readers.export_table(session.reading))


def _combine(session: ReviewSession, _settings: Settings, workers: ScarSegLib.Workers) -> str:
    count = all_readers.write_consensuses(session.reading, workers)
    return _("Cases with a consensus: {count}. Each has consensus.seg.nrrd in its folder in {path}").format(
        count=count, path=session.reading.folder
    )


def _evaluate(session: ReviewSession, settings: Settings, workers: ScarSegLib.Workers) -> str:
    chosen = [
        settings.method,
        *(f"{key}={value}" for key, value in settings.parameters.get(settings.method, {}).items()),
    ]
    evaluation = ScarSegLib.evaluate(
        all_readers.accepted_cases(session.reading), f"{DEFAULT_METHOD},{':'.join(chosen)}", workers=workers
    )
    ScarSegLib.save_evaluation(evaluation, folder := session.reading.folder / all_readers.EVALUATION)
    open_page(folder / PAGE)
    return " ".join([_("Wrote {path}").format(path=folder / PAGE) + ".", *evaluation.notes])


def _train(session: ReviewSession, settings: Settings, workers: ScarSegLib.Workers) -> str:
    method = METHODS[settings.method if METHODS[settings.method].trainer else _USUAL_TRAINED_METHOD]
    assert method.trainer
    if method.name == _USUAL_TRAINED_METHOD:
        ensure_installed("sklearn", "scikit-learn")
    known, chosen = method.trainer.parameters.described(), settings.parameters.get(method.name, {})
    parameters = {key: value for key, value in chosen.items() if key in known}
    model = ScarSegLib.train(all_readers.accepted_cases(session.reading), method.name, parameters, workers)
    ScarSegLib.save_model(
        model, path := session.reading.folder / f"model-{model.method}-{model.summary()['sha256'][:8]}.json"
    )
    settings.models[model.method] = str(path)
    return _("Trained on {count} cases. To use it, choose '{method}' under Method.").format(
        count=len(model.scans), method=method.title
    )
