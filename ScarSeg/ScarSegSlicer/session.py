"""A reading list in the scene: one case at a time, saved before it is left."""

import dataclasses
import time
from typing import Any

from ScarSegLib import Analysis, InputError, Volume
from ScarSegLib.case.anatomy import ROLES
from ScarSegLib.case.identity import fingerprint
from ScarSegLib.image.volume import on_scan
from ScarSegLib.methods.registry import DEFAULT_METHOD
from ScarSegLib.reading.opening import ready_to_read, stored_review
from ScarSegLib.reading.reading_list import Assignment, ReadingList
from ScarSegLib.reading.review import Notes, Review
from ScarSegLib.reading.review_file import SavedReview, save_review, saved_review, set_aside_path
from ScarSegLib.scar.segments import WALL

from . import nodes, points
from .choices import Choices
from .logic import ScarLogic
from .nodes import Node
from .scar_nodes import ScarNodes
from .translation import _
from .window import heart_window

LEARNED = "learned"


class ReviewSession:
    """The choices say which anatomy and which result of the open case count. Only nodes made here are removed."""

    def __init__(self, scene: Any, reading_list: ReadingList) -> None:
        self.reading_list, self._scene = reading_list, scene
        self.item: Assignment | None = None
        self.notes = Notes(reading_list.reader)
        self._scan: Node = None
        self._leftovers: list[Node] = []
        self._seen: SavedReview | None = None  # what is in the review's file
        self._unsaved: Review | None = None
        self._saved_state: object = None
        self._last_action = time.monotonic()

    @property
    def scan(self) -> Node:
        """None if no case is open, or its scan has left the scene."""
        return self._scan if self._scan and self._scene.IsNodePresent(self._scan) else None

    def open(self, item: Assignment, choices: Choices) -> None:
        """If the open case cannot be saved, it stays. A case whose masks are refused opens without them."""
        self.close(choices)
        self.item, self._last_action = item, time.monotonic()
        try:
            self._seen, review = saved_review(item.path), stored_review(self.reading_list, item)
            image = item.case.read_scan()
            review.tie_to(image)
            self.notes, choices.chamber, choices.align = review.notes, review.chamber, False
            wall_mm = item.case.wall_mm or self.reading_list.batch.anatomy.get("wall_mm")
            if wall_mm or "wall_mm" in item.case.cells:
                choices.choose_wall_mm(wall_mm)  # so that Apply measures the same wall as the batch did
            try:
                review = ready_to_read(review, item, image, self.analysis(item, choices))
            finally:
                self._show_scan(image, item.title, review, choices)
            self._show(review, choices)
        except InputError as error:
            message = _("This case cannot be opened.") if self.reading_list.blinded else str(error)
            self.reading_list.fail(item, message)
            if choices.method != DEFAULT_METHOD and self.scan and not self.reading_list.blinded:
                message += " " + _("To try another method or model, choose it under Method and click the case again.")
            raise InputError(message) from error
        self.save(choices)

    def close(self, choices: Choices) -> None:
        self.save(choices)
        self.let_go()
        self.tidy()
        choices.scan = choices.anatomy = choices.landmarks = choices.scar_node = None
        self.item = self._seen = self._unsaved = self._saved_state = None
        self.notes = Notes(self.reading_list.reader)

    def analysis(self, item: Assignment, choices: Choices) -> Analysis:
        """The panel's method and wall thickness, for a case that has no result yet. A batch's own anatomy wins."""
        wall_mm = None if item.case.mask("wall") else choices.wall_mm.get(item.case.chamber)
        anatomy = {"wall_mm": wall_mm, "find": choices.find, **self.reading_list.batch.anatomy}
        return dataclasses.replace(choices.analysis(choices.method), anatomy=anatomy)

    def offer_model(self, choices: Choices) -> None:
        """The newest that was trained in the work folder. Only for `learned`, since a model changes what others do."""
        if models := sorted(
            self.reading_list.folder.glob(f"model-{LEARNED}-*.json"), key=lambda path: path.stat().st_mtime
        ):
            choices.models[LEARNED] = choices.models.get(LEARNED) or str(models[-1])

    def depends_on(self, node: Node, choices: Choices) -> bool:
        """Whether a save without this node would replace the review by a poorer one."""
        if self.scan is None:
            return False
        output = choices.shown_output()
        parts = [output.scar_node, output.wall_node, output.automatic_node] if output else []
        return node in [self.scan, choices.anatomy, *parts]

    def let_go(self) -> None:
        """The review stays as it was last saved, whatever becomes of its nodes. `tidy` removes them."""
        if scan := self.scan:
            made = [
                node
                for node in nodes.nodes_of(self._scene, "vtkMRMLSegmentationNode")
                if node.GetAttribute(nodes.DRAWN_ATTRIBUTE) or node.GetAttribute(nodes.DERIVED_ATTRIBUTE)
            ]
            self._leftovers += [node for output in ScarLogic().outputs(scan) for node in output.nodes]
            self._leftovers += [node for node in made if nodes.drawn_on(node) is scan]
            self._leftovers += [*points.point_lists_of(scan), scan]
        self._scan = None

    def tidy(self) -> None:
        while self._leftovers:
            nodes.remove(self._leftovers.pop(0))

    def note_action(self) -> None:
        now = time.monotonic()
        self.notes.count_time(now - self._last_action)
        self._last_action = now

    def accept(self, choices: Choices) -> None:
        self._open_review(choices).accept()
        self.save(choices)

    def flag(self, choices: Choices, flagged: bool = True) -> None:
        self._open_review(choices).notes.flagged = flagged
        self.save(choices)

    def save(self, choices: Choices) -> None:
        """What cannot be written is kept in memory, even if the scene is closed, until a later call succeeds."""
        if self.item is None:
            return
        if self.scan:
            self._unsaved = self.review(choices)
        review = self._unsaved
        if review is None or not (review.anatomy.masks or review.notes.comment or review.notes.flagged or self._seen):
            return
        state = (
            review.checksum,
            review.scar and (review.scar.now, review.scar.key),
            repr([review.notes, review.anatomy.landmarks]),
        )
        try:
            self._save_other_results(choices, self.item)
            if state != self._saved_state:
                self._seen, self._saved_state = save_review(review, self.item.path, self._seen), state
        except OSError as error:
            message = _("Your work is not saved ({cause}): make {folder} writable.")
            raise InputError(message.format(cause=error.strerror or error, folder=self.reading_list.folder)) from error
        self._unsaved, self.reading_list.progress[self.item] = None, self.reading_list.progress_of(self.item)

    def review(self, choices: Choices) -> Review:
        """The open case as it stands."""
        if choices.scan is not self.scan:
            raise InputError(_("The panel shows another scan than this case's, so it is not saved as this case."))
        if self.scan.GetTransformNodeID():
            raise InputError(_("Your work cannot be saved while the scan is under a transform: remove the transform."))
        return review_of(choices, self.notes)

    def _open_review(self, choices: Choices) -> Review:
        if self.scan is None:
            raise InputError(_("No case is open. Choose one in the table."))
        return self.review(choices)

    def _show_scan(self, image: Volume, title: str, review: Review, choices: Choices) -> None:
        """With its window from the start, which saves Slicer a histogram of the whole scan."""
        window = heart_window(image, review.scar.masks[WALL]) if review.scar else None
        self._scan = choices.scan = nodes.add_volume(self._scene, image, title, window)
        self._scan.SetName(title)  # on a second visit Slicer adds "_1", which may be another case's name

    def _show(self, review: Review, choices: Choices) -> None:
        choices.roles = {}
        choices.add_anatomy(review.anatomy)
        if review.scar:
            output = ScarNodes.create(self._scan, review.chamber)
            output.show(review.scar, self._scan)
            choices.scar_node = output.scar_node

    def _save_other_results(self, choices: Choices, item: Assignment) -> None:
        """Those that the reader corrected and then left for another."""
        others = ScarLogic().outputs(self.scan) if self.scan else []
        for output in others:
            if self._unsaved and output != choices.shown_output() and output.is_whole() and not output.is_untouched():
                scar = output.read()
                path = set_aside_path(item.path, scar.key)
                save_review(dataclasses.replace(self._unsaved, scar=scar), path, saved_review(path))


def review_of(choices: Choices, notes: Notes) -> Review:
    scan, output, given = nodes.read_volume(choices.scan), choices.shown_output(), choices.read_anatomy()
    masks = {role: [mask] for role in ROLES if (mask := on_scan(scan.grid, given.parts(role))).voxels.size}
    anatomy = dataclasses.replace(given, masks=masks)
    return Review(notes, choices.chamber or "", anatomy, output.read() if output else None, fingerprint(scan, anatomy))
