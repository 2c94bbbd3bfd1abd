"""Puts the sections together and keeps them in step with the scene."""

from collections.abc import Callable
from functools import partial

import qt
import slicer
import vtk
from slicer.i18n import tr as _

from ScarSegLib import InputError
from ScarSegLib.anatomy.completion import HeartNotFound
from ScarSegLib.scar.record import MANUAL

from .. import finding
from ..choices import Choices
from ..logic import ScarLogic
from ..nodes import Node
from ..scar_nodes import ScarNodes
from . import views
from .cohort import CohortSection
from .comparison import ComparisonSection
from .controls import bold, button, connect, one_shot_timer, row_of
from .correcting import CorrectingSection
from .findings import FindingsSection
from .inputs import InputsSection
from .landmarks import LandmarkRow
from .list_chooser import THRESHOLD
from .method import MethodSection
from .progress import progress_dialog
from .reading import ReadingSection
from .results import ResultsSection
from .sample_data import load_sample
from .second_opinion import SecondOpinionSection
from .status import StatusLine
from .watcher import SceneWatcher

_MARGIN = 4
_AFTER_SAVING = -100.0


class Panel:
    """The choices live in the scene's parameter node. Controls change that node, and `refresh` shows it."""

    def __init__(self, logic: ScarLogic, parameter_node: Callable[[], Node]) -> None:
        self._logic, self._parameter_node = logic, parameter_node
        self._watcher = SceneWatcher(
            self._on_changed, self._on_edited, self._on_node_added, self._on_removing, self._on_closing
        )
        self._scene_grew = False
        self._listening = False  # whether a control's signal means that the user changed it
        self._checksum: tuple[object, str] = (None, "")  # of the inputs, and what it was computed from

        self.widget = qt.QWidget()
        # Scene events come in bursts, and before a new node is filled; one refresh follows each burst.
        self._timer = one_shot_timer(self.widget, self.refresh)
        self.reading = ReadingSection(
            self._change, self.widget, self._choices, lambda: self._correcting.refuse_preview()
        )
        self._inputs = InputsSection(self._change)
        self._method = MethodSection(self._change)
        self._results = ResultsSection(self._change)
        self._correcting = CorrectingSection(
            lambda action: self._change(action, self._correcting.widget),
            self.widget,
            self._on_changed,
            self._put_tools_down,
        )
        self._landmarks = LandmarkRow(self._change, self._correcting.put_tools_down, self._apply)
        self._findings = FindingsSection(self._change, self._choices, lambda: self.reading.session)
        self._opinions = SecondOpinionSection(self._change, self._apply)
        self._comparison = ComparisonSection(logic, self._change)
        self._cohort = CohortSection(
            lambda action: self._change(action, self._cohort.widget), lambda: self.reading.session
        )
        self._show_scan = button(
            "showScan",
            _("The views show another scan. Show this one"),
            _("The outlines and the numbers belong to the scan that is chosen in this panel."),
            lambda: self._change(lambda choices: self._show_case(choices, is_new=False)),
        )
        bold(self._show_scan)
        self._sample = button(
            "sample",
            _("Load a sample case"),
            _("A simulated scan of the chosen chamber."),
            self._load_sample,
        )
        self._draw = button(
            "draw",
            _("Draw the blood pool"),
            _("Instead of having it found."),
            lambda: self._change(partial(self._correcting.draw, "cavity")),
        )
        self._apply_button = button(
            "apply",
            _("Apply"),
            _("Find any anatomy that is missing, then find and measure the scar."),
            lambda: self._change(self._apply),
        )
        self._apply_row = row_of(self._draw, self._apply_button)
        layout = qt.QVBoxLayout(self.widget)
        self._status = StatusLine(layout, self._apply_row)
        layout.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        layout.setSpacing(4)
        for part in (
            self._sample,
            self.reading.chooser.widget,
            self.reading.widget,
            self._inputs.widget,
            self._apply_row,
            self._show_scan,
            self._results.widget,
            self._correcting.widget,
            self._landmarks.widget,
            self._findings.widget,
            self._results.details,
            self._method.widget,
            self._opinions.widget,
            self._comparison.widget,
            self._cohort.widget,
        ):
            layout.addWidget(part)
        layout.addStretch(1)
        # The widest row that every case has. Kept from the start, the side bar does not move the views.
        self.widget.minimumWidth = self._correcting.widget.sizeHint.width() + 2 * _MARGIN

        self._is_entered = False
        self._closing = slicer.mrmlScene.AddObserver(slicer.mrmlScene.StartCloseEvent, _remove_results, _AFTER_SAVING)
        self._was_probe_folded: bool | None = None
        self._missing: str | None = None
        for section in self._inputs, self._method:
            connect(section.widget, "contentsCollapsed(bool)", self._on_changed)

    def follow_scene(self) -> None:
        self._scene_grew = self._is_entered = True
        self._was_probe_folded = views.fold_data_probe(True)
        self.refresh()

    def leave_scene(self) -> None:
        self._listening = self._is_entered = False
        self._watcher.stop()
        self._correcting.leave()
        self._landmarks.leave()
        self._timer.stop()
        self.reading.save()
        if self._was_probe_folded is False:
            views.fold_data_probe(False)
        self._was_probe_folded = None

    def stop(self) -> None:
        self.leave_scene()
        self.reading.stop()
        slicer.mrmlScene.RemoveObserver(self._closing)

    def refresh(self) -> None:
        if not self._is_entered:
            return
        if slicer.mrmlScene.IsBatchProcessing():
            self._timer.start(100)
            return
        choices, session = self._choices(), self.reading.session
        if self._scene_grew:
            choices.fill_gaps(slicer.mrmlScene, is_scan_fixed=session is not None)
            choices.save(self._parameter_node())
        output, inputs, missing = choices.shown_output(), self._fingerprint_of(choices), choices.missing()
        self._listening = self._scene_grew = False
        self.reading.show()
        self._inputs.show(choices, is_scan_fixed=session is not None)
        self._method.show(choices)
        self._correcting.show(choices, self.reading.is_blinded)  # first, since it may trim a stroke
        self._results.show(choices, inputs, self.reading.is_blinded)
        self._landmarks.show(choices, self._correcting.has_tool_in_hand)
        self._findings.show(choices, inputs, self.reading.is_blinded)
        self._opinions.show(inputs)
        compared = self._comparison.show(choices)
        self._listening = True

        can_see_methods = not self.reading.is_blinded
        self._sample.visible = session is None
        self._cohort.widget.visible = session is not None and can_see_methods
        self._method.widget.visible = can_see_methods
        self._opinions.widget.visible = self._comparison.widget.visible = (
            missing is None and choices.has_anatomy() and can_see_methods
        )
        self._show_scan.visible = bool(output) and not views.is_shown(choices.scan)
        self._draw.visible = bool(choices.scan) and not choices.has_anatomy()
        self._apply_button.enabled = missing is None
        is_between_cases = session is not None and session.scan is None
        if missing and missing != self._missing and not is_between_cases:
            self._inputs.widget.collapsed = False
        self._missing = missing
        # Just below Accept, a needless Apply would be clicked for it, and would start the case afresh.
        is_folded = self._inputs.widget.collapsed and self._method.widget.collapsed
        is_done = session and output and output.inputs == inputs and output.is_whole() and self._correcting.is_on_scar
        self._apply_row.visible = not (is_done and is_folded)
        self._status.show(_("Choose a case in the table.") if is_between_cases else missing or "")
        shown = [output.scar_node, output.wall_node] if output else []
        self._watcher.watch(self._parameter_node(), choices, [choices.anatomy, *compared, *shown])
        self._timer.stop()

    def _choices(self) -> Choices:
        return Choices.load(self._parameter_node())

    def _fingerprint_of(self, choices: Choices) -> str:
        if (state := choices.inputs_state()) != self._checksum[0]:
            try:
                self._checksum = state, choices.fingerprint()
            except InputError:
                self._checksum = state, "unusable"
        return self._checksum[1]

    def _change(self, action: Callable[[Choices], object], section: qt.QWidget = None) -> None:
        """Its message is shown below the `section`, or else below Apply."""
        if not self._listening or slicer.mrmlScene.IsBatchProcessing():
            return
        choices = self._choices()
        scan, output = choices.scan, choices.shown_output()
        self._listening = self._is_entered = False  # long work lets events in
        try:
            with slicer.util.tryWithErrorDisplay(_("ScarSeg failed."), waitCursor=True):
                self._status.say(_message_of(action, choices), section)
                choices.save(self._parameter_node())
                if choices.scan and (choices.scan, choices.shown_output()) != (scan, output):
                    self._show_case(choices, is_new=choices.scan is not scan)
                if self.reading.session and choices.scan is not scan:
                    slicer.app.processEvents()  # drops keys pressed while it loaded, which would accept it unseen
        finally:
            self._listening = self._is_entered = True
            self._timer.start(0)

    def _show_case(self, choices: Choices, is_new: bool) -> None:
        views.show_scan(choices.scan)
        if choices.anatomy:
            choices.anatomy.SetDisplayVisibility(True)
        views.show_only(output := choices.shown_output())
        if is_new:
            self._inputs.widget.collapsed = output is not None and self.reading.session is not None
        if is_new and self.reading.session:
            views.take_keyboard()
        if is_new and output and output.is_whole():
            views.go_to_scar(output, choices.anatomy)
            wants_threshold = self.reading.is_blinded and self.reading.chooser.mode == THRESHOLD
            self._correcting.start_on_scar(choices, "Threshold" if wants_threshold and output.is_untouched() else None)

    def _put_tools_down(self) -> None:
        self._correcting.put_tools_down()
        self._landmarks.leave()
        self._status.say("")
        self._timer.start(0)

    def _load_sample(self) -> None:
        scan = load_sample(self._choices().chamber or "lv")
        self.refresh()
        self._change(lambda choices: choices.choose_scan(scan))

    def _apply(self, choices: Choices, method: str | None = None) -> str:
        if self._correcting.is_editing(choices.anatomy):
            self._correcting.refuse_preview()
        newest = next(reversed(choices.outputs()), None)
        self._correcting.release()
        self._landmarks.leave()
        try:
            if finding.is_needed(choices):
                with progress_dialog() as progress:
                    finding.add_what_is_missing(choices, progress)
            arguments = choices.arguments(MANUAL if self.reading.is_blinded else method or choices.method)
            output = self._logic.segment(**arguments, replace=newest)
        except HeartNotFound as error:
            self._landmarks.ask_for_inside()
            return str(error)
        except InputError as error:
            return _("Not applied. {cause}").format(cause=error)
        choices.scar_node = output.scar_node
        self._show_case(choices, is_new=False)
        views.go_to_scar(output, choices.anatomy)
        self._correcting.start_on_scar(choices)
        return "" if newest in (None, output) else _("Your earlier work is kept: choose it in the list below.")

    def _on_changed(self, *_event: object) -> None:
        self._timer.start(0)

    def _on_edited(self, *_event: object) -> None:
        self._status.say("")  # it was about the scar as it was
        self._timer.start(0)

    def _on_node_added(self, *_event: object) -> None:
        self._scene_grew = True
        self._timer.start(0)

    @vtk.calldata_type(vtk.VTK_OBJECT)
    def _on_removing(self, _scene: object, _event: str, node: Node) -> None:
        # A selector whose node is removed jumps to the next one, which may be another patient's.
        self._listening = False
        if self._correcting.is_editing(node):
            self._correcting.release()

    def _on_closing(self, *_event: object) -> None:
        self._status.say("")
        self._landmarks.leave()
        self._correcting.leave()
        self._findings.forget()


def _remove_results(*_event: object) -> None:
    """Left to the closing scene, they make Slicer's subject hierarchy log errors."""
    for output in ScarNodes.all_in(slicer.mrmlScene):
        output.remove()


def _message_of(action: Callable[[Choices], object], choices: Choices) -> str:
    try:
        outcome = action(choices)
    except (InputError, OSError) as error:
        return str(error)
    return outcome if isinstance(outcome, str) else ""
