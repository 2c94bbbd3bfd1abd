"""A reading list in the scene: one case at a time, saved before it is left."""

import dataclasses
import time
from typing import Any

from ScarSegLib import Analysis, InputError, Volume, read_image
from ScarSegLib.case.case import ROLES
from ScarSegLib.image.volume import on_scan
from ScarSegLib.methods.registry import DEFAULT_METHOD
from ScarSegLib.reading.opening import started, stored_review
from ScarSegLib.reading.reading_list import Item, ReadingList
from ScarSegLib.reading.review import Notes, Review
from ScarSegLib.reading.review_file import review_record, save_review, set_aside_path
from ScarSegLib.scar.marking import inputs_checksum
from ScarSegLib.scar.segments import ANATOMY, WALL

from . import nodes, points
from .logic import ScarLogic, masks_of
from .nodes import Node
from .output import ScarOutput
from .settings import Settings
from .translation import _
from .window import heart_window

LEARNED = "learned"


class ReviewSession:
    """The settings say which anatomy and which result of the open case count. Only nodes made here are removed."""

    def __init__(self, scene: Any, reading: ReadingList) -> None:
        self.reading, self._scene = reading, scene
        self.item: Item | None = None
        self.notes = Notes(reading.reader)
        self._scan: Node = None
        self._leftovers: list[Node] = []
        self._seen: dict[str, Any] | None = None  # the record in the review's file
        self._unsaved: Review | None = None
        self._saved_state: object = None
        self._last_action = time.monotonic()

    @property
    def scan(self) -> Node:
        """None if no case is open, or its scan has left the scene."""
        return self._scan if self._scan and self._scene.IsNodePresent(self._scan) else None

    def open(self, item: Item, settings: Settings) -> None:
        """If the open case cannot be saved, it stays. A case whose masks are refused opens without them."""
        self.close(settings)
        self.item, self._last_action = item, time.monotonic()
        try:
            self._seen, review = review_record(item.path), stored_review(self.reading, item)
            image = read_image(item.case.image, item.case.cells.get("series"))
            review.notes.tie_to(image)
            self.notes, settings.chamber, settings.align = review.notes, review.chamber, False
            if wall_mm := self.reading.batch.anatomy.get("wall_mm"):
                settings.choose_wall_mm(wall_mm)  # so that Apply measures the same wall as the batch did
            try:
                review = started(review, self.reading, item, image, self.analysis(item, settings))
            finally:
                self._show_scan(image, item.title, review, settings)
            self._show(review, settings)
        except InputError as error:
            message = _("This case cannot be opened.") if self.reading.blinded else str(error)
            self.reading.fail(item, message)
            if settings.method != DEFAULT_METHOD and self.scan and not self.reading.blinded:
                message += " " + _("To try another method or model, choose it under Method and click the case again.")
            raise InputError(message) from error
        self.save(settings)

    def close(self, settings: Settings) -> None:
        self.save(settings)
        self.let_go()
        self.tidy()
        settings.scan = settings.anatomy = settings.landmarks = settings.scar_node = None
        self.item = self._seen = self._unsaved = self._saved_state = None
        self.notes = Notes(self.reading.reader)

    def analysis(self, item: Item, settings: Settings) -> Analysis:
        """The panel's method and wall thickness, for a case that has no result yet. A batch's own anatomy wins."""
        wall_mm = None if item.case.mask("wall") else settings.wall_mm.get(item.case.chamber)
        anatomy = {**({"wall_mm": wall_mm} if wall_mm else {}), **self.reading.batch.anatomy}
        return dataclasses.replace(settings.analysis(settings.method), anatomy=anatomy)

    def offer_model(self, settings: Settings) -> None:
        """The newest that was trained in the work folder. Only for `learned`, since a model changes what others do."""
        if models := sorted(self.reading.folder.glob(f"model-{LEARNED}-*.json"), key=lambda path: path.stat().st_mtime):
            settings.models[LEARNED] = settings.models.get(LEARNED) or str(models[-1])

    def depends_on(self, node: Node, settings: Settings) -> bool:
        """Whether a save without this node would replace the review by a poorer one."""
        if self.scan is None:
            return False
        output = settings.shown_output()
        parts = [output.scar_node, output.wall_node, output.automatic_node] if output else []
        return node in [self.scan, settings.anatomy, *parts]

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

    def accept(self, settings: Settings) -> None:
        self._open_review(settings).accept()
        self.save(settings)

    def flag(self, settings: Settings, flagged: bool = True) -> None:
        self._open_review(settings).notes.flagged = flagged
        self.save(settings)

    def save(self, settings: Settings) -> None:
        """What cannot be written is kept in memory, even if the scene is closed, until a later call succeeds."""
        if self.item is None:
            return
        if self.scan:
            self._unsaved = self.review(settings)
        review = self._unsaved
        if review is None or not (review.anatomy or review.notes.comment or review.notes.flagged or self._seen):
            return
        state = (
            review.checksum,
            review.measured,
            review.marking and review.marking.key,
            repr([review.notes, review.landmarks]),
        )
        try:
            self._save_other_results(settings, self.item)
            if state != self._saved_state:
                self._seen, self._saved_state = save_review(review, self.item.path, self._seen), state
        except OSError as error:
            message = _("Your work is not saved ({cause}): make {folder} writable.")
            raise InputError(message.format(cause=error.strerror or error, folder=self.reading.folder)) from error
        self._unsaved, self.reading.progress[self.item] = None, self.reading.progress_of(self.item)

    def review(self, settings: Settings) -> Review:
        """The open case as it stands."""
        if settings.scan is not self.scan:
            raise InputError(_("The panel shows another scan than this case's, so it is not saved as this case."))
        if self.scan.GetTransformNodeID():
            raise InputError(_("Your work cannot be saved while the scan is under a transform: remove the transform."))
        return review_of(settings, self.notes)

    def _open_review(self, settings: Settings) -> Review:
        if self.scan is None:
            raise InputError(_("No case is open. Choose one in the table."))
        return self.review(settings)

    def _show_scan(self, image: Volume, title: str, review: Review, settings: Settings) -> None:
        """With its window from the start, which saves Slicer a histogram of the whole scan."""
        window = heart_window(image, review.marking.masks[WALL]) if review.marking else None
        self._scan = settings.scan = nodes.add_volume(self._scene, image, title, window)
        self._scan.SetName(title)  # on a second visit Slicer adds "_1", which may be another case's name

    def _show(self, review: Review, settings: Settings) -> None:
        if review.anatomy:
            settings.anatomy = nodes.add_segmentation(self._scan, f"{self._scan.GetName()} anatomy")
            settings.anatomy.SetAttribute(nodes.DRAWN_ATTRIBUTE, "1")
        settings.roles = {
            nodes.add_mask(settings.anatomy, self._scan, ANATOMY[role], mask): role
            for role, mask in review.anatomy.items()
        }
        if review.landmarks:
            settings.landmarks = points.add_point_list(self._scan)
        for landmark in review.landmarks:
            points.place(settings.landmarks, landmark)
        if review.marking:
            output = ScarOutput.create(self._scan, review.chamber)
            output.show(review.marking, self._scan)
            settings.scar_node = output.scar_node

    def _save_other_results(self, settings: Settings, item: Item) -> None:
        """Those that the reader corrected and then left for another."""
        others = ScarLogic().outputs(self.scan) if self.scan else []
        for output in others:
            if self._unsaved and output != settings.shown_output() and output.is_whole() and not output.is_untouched():
                marking = output.marking()
                path = set_aside_path(item.path, marking.key)
                save_review(
                    dataclasses.replace(self._unsaved, marking=marking, measured=output.measure()),
                    path,
                    review_record(path),
                )


def review_of(settings: Settings, notes: Notes) -> Review:
    scan, output = nodes.read_volume(settings.scan), settings.shown_output()
    parts = {role: masks_of(settings.anatomy, settings.segments(role)) for role in ROLES}
    anatomy = {role: mask for role in ROLES if (mask := on_scan(scan.grid, parts[role])).voxels.size}
    landmarks = points.read_points(settings.landmarks)
    return Review(
        notes,
        settings.chamber or "",
        anatomy,
        output.marking() if output else None,
        output.measure() if output else None,
        inputs_checksum(scan, parts, landmarks),
        landmarks,
    )
