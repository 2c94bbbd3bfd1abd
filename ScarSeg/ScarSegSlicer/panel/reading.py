"""Working through a reading list: the table, the verdicts, and saving."""

from collections.abc import Callable

import qt
import slicer
import vtk
from slicer.i18n import tr as _

from ScarSegLib import InputError
from ScarSegLib.reading.reading_list import Assignment
from ScarSegLib.scar.record import Stage

from ..choices import Choices
from ..nodes import Node
from ..session import ReviewSession
from .case_table import CaseTable
from .controls import Change, button, connect, form_in, named, one_shot_timer, row_of
from .keys import add_key
from .list_chooser import ListChooser

_TICK_MS = 5000
_TICKS_PER_SAVE = 6
_PAUSE_MS = 1500  # from a change to its save, after which the table shows it too


class ReadingSection:
    """It keeps saving while another module is shown, since the reader may be painting in Segment Editor."""

    def __init__(
        self, change: Change, keys: qt.QWidget, choices: Callable[[], Choices], refuse_preview: Callable[[], None]
    ) -> None:
        self._refuse_preview = refuse_preview
        self.session: ReviewSession | None = None
        self._choices, self._ticks, self._cursor, self._complaint = choices, 0, (0, 0), ""
        self.chooser = ListChooser(lambda: change(self._open_list))
        self._table = CaseTable(lambda item: change(lambda choices: self._open(item, choices)))
        self._comment = named(qt.QLineEdit(), "comment", _("Stored with this case, and exported."))
        self._comment.placeholderText = _("Comment")
        connect(self._comment, "textChanged(QString)", self._note_comment)
        connect(self._comment, "returnPressed()", lambda: self._comment.clearFocus())
        self._buttons = []
        for name, text, key, tooltip, action in (
            ("previous", _("Back"), "P", _("Save, and open the previous case."), lambda now: self._step(-1, now)),
            ("flag", _("Flag"), "X", _("Mark the case for a second look, and go on. Again: unmark it."), self._flag),
            ("accept", _("Accept"), "A", _("The scar is right as shown. Save, and go on."), self._accept),
            ("next", _("Next"), "N", _("Save, and open the next case."), lambda now: self._step(1, now)),
        ):
            self._buttons.append(button(name, text, tooltip, lambda action=action: change(action)))  # type: ignore[misc]
            add_key(self._buttons[-1], key, keys)
        close = button("closeList", _("Close list"), _("Save, and put the list away."), lambda: change(self._close))

        self.widget = qt.QWidget()
        form = form_in(self.widget)
        for part in self._table.widget, row_of(*self._buttons), row_of(self._comment, close):
            form.addRow(part)

        self._timer = qt.QTimer(self.widget)
        connect(self._timer, "timeout()", self._tick)
        self._timer.start(_TICK_MS)
        self._pause = one_shot_timer(self.widget, self._save_when_idle)
        scene = slicer.mrmlScene
        self._observations = [
            scene.AddObserver(scene.StartCloseEvent, lambda *_event: self._let_go()),
            scene.AddObserver(scene.StartImportEvent, self._on_importing),
            scene.AddObserver(scene.NodeAboutToBeRemovedEvent, self._on_removing),
        ]

    @property
    def is_blinded(self) -> bool:
        return bool(self.session and self.session.reading_list.blinded)

    def show(self) -> None:
        session = self.session
        self.widget.visible, self.chooser.widget.visible = session is not None, session is None
        for control in self._buttons:
            control.enabled = session is not None
        if session:
            session.note_action()
            self._pause.start(_PAUSE_MS)
            self._table.show(session.reading_list, session.scan and session.item)
            self._comment.enabled = session.scan is not None
            if self._comment.text != session.notes.comment:
                self._comment.text = session.notes.comment

    def save(self) -> None:
        """For when the panel cannot keep the reader on the case. It complains once, and later calls try again."""
        try:
            if self.session:
                self.session.save(self._choices())
            self._complaint = ""
        except InputError as error:
            if self._complaint != str(error):
                self._complaint = str(error)
                slicer.util.errorDisplay(self._complaint, windowTitle="ScarSeg", textFormat=qt.Qt.PlainText)

    def stop(self) -> None:
        self.save()
        self._timer.stop()
        self._pause.stop()
        for observation in self._observations:
            slicer.mrmlScene.RemoveObserver(observation)

    def _on_importing(self, *_event: object) -> None:
        """A loaded scene brings its own choice of scan, which must not be taken for the open case."""
        self._let_go()
        if not self._complaint:
            self.session = None

    @vtk.calldata_type(vtk.VTK_OBJECT)
    def _on_removing(self, _scene: object, _event: str, node: Node) -> None:
        if self.session and self.session.scan and self.session.depends_on(node, self._choices()):
            self._let_go()

    def _let_go(self) -> None:
        if self.session:
            self.save()
            self.session.let_go()
            self._tidy_soon(self.session)

    def _tidy_soon(self, session: ReviewSession) -> None:
        qt.QTimer.singleShot(
            50, lambda: self._tidy_soon(session) if slicer.mrmlScene.IsBatchProcessing() else session.tidy()
        )

    def _open_list(self, choices: Choices) -> None:
        self.session = ReviewSession(slicer.mrmlScene, self.chooser.reading_list(choices.chamber))
        self.session.offer_model(choices)
        self.session.open(self.session.reading_list.last_read(), choices)

    def _open(self, item: Assignment, choices: Choices) -> None:
        assert self.session
        has_failed = (
            self.session.reading_list.progress[item].status == Stage.FAILED
        )  # the cause may have been mended since
        if item is not self.session.item or self.session.scan is None or has_failed:
            self.session.open(item, choices)

    def _step(self, step: int, choices: Choices) -> str | None:
        assert self.session
        if item := self._table.neighbour(self.session.item, step):
            self.session.open(item, choices)
            return None
        self.session.save(choices)
        if step < 0:
            return _("Saved. This is the first case.")
        statuses = self.session.reading_list.statuses()
        return _("Saved. This is the last case. Accepted: {accepted} of {count}. Flagged: {flagged}.").format(
            accepted=statuses.count(Stage.ACCEPTED), count=len(statuses), flagged=statuses.count(Stage.FLAGGED)
        )

    def _accept(self, choices: Choices) -> str | None:
        assert self.session
        self._refuse_preview()
        self.session.accept(choices)
        return self._step(1, choices)

    def _flag(self, choices: Choices) -> str | None:
        assert self.session
        self.session.flag(choices, not self.session.notes.flagged)
        return self._step(1, choices) if self.session.notes.flagged else None

    def _close(self, choices: Choices) -> None:
        if self.session:
            self.session.close(choices)
        self.session = None

    def _note_comment(self, text: str) -> None:
        if self.session:
            self.session.notes.comment = text

    def _tick(self) -> None:
        if self.session is None:
            return
        cursor = qt.QCursor.pos()
        if slicer.app.activeWindow() and (cursor.x(), cursor.y()) != self._cursor:
            self.session.note_action()
        self._cursor, self._ticks = (cursor.x(), cursor.y()), self._ticks + 1
        if self._ticks >= _TICKS_PER_SAVE:
            self._save_when_idle()

    def _save_when_idle(self) -> None:
        if slicer.app.mouseButtons() or slicer.app.activeModalWidget() or slicer.mrmlScene.IsBatchProcessing():
            self._pause.start(_PAUSE_MS)
        elif session := self.session:
            self._ticks = 0
            self.save()
            self._table.show(session.reading_list, session.scan and session.item)
