"""Several methods on the case in the panel."""

from collections.abc import Sequence

from ScarSegLib import InputError, Result, Volume, Workers
from ScarSegLib.anatomy.prepare import PreparedCase, prepare
from ScarSegLib.cohort.workers import Failure
from ScarSegLib.methods.registry import find_method
from ScarSegLib.scar.opinions import agreed_and_disputed
from ScarSegLib.scar.pipeline import segment_prepared
from ScarSegLib.scar.segments import AGREED, DISPUTED

from . import nodes
from .nodes import Node
from .settings import Settings
from .translation import _


def ask(settings: Settings, methods: Sequence[str], workers: Workers) -> tuple[dict[str, Result | Failure], Node]:
    """Each method's outcome with the panel's parameters, and a new node that shows where they agree and where not."""
    if not methods:
        raise InputError(_("Tick at least one method."))
    prepared = prepare(settings.case())
    outcomes = workers.map("Segmenting", _run, [(prepared, settings, method) for method in methods])
    node = nodes.add_segmentation(settings.scan, f"{settings.scan.GetName()} second opinion")
    node.SetAttribute(nodes.DERIVED_ATTRIBUTE, "1")
    nodes.keep_out_of_saved_scenes(node)
    if results := [outcome for outcome in outcomes if isinstance(outcome, Result)]:
        for style, mask in zip((AGREED, DISPUTED), agreed_and_disputed(results), strict=True):
            nodes.add_mask(node, settings.scan, style, Volume(mask, prepared.case.grid))
    return dict(zip(methods, outcomes, strict=True)), node


def _run(prepared: PreparedCase, settings: Settings, method: str) -> Result:
    analysis = settings.analysis(method)
    return segment_prepared(prepared, find_method(method), analysis.parameters, analysis.model)
