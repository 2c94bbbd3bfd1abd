"""Several methods on the case in the panel."""

from collections.abc import Sequence

from ScarSegLib import InputError, Scar, Volume, Workers
from ScarSegLib.anatomy.prepare import PreparedCase, prepare
from ScarSegLib.cohort.workers import Failure
from ScarSegLib.methods.registry import find_method
from ScarSegLib.scar.opinions import AGREED, DISPUTED, agreed_and_disputed
from ScarSegLib.scar.pipeline import segment_prepared

from . import nodes
from .choices import Choices
from .nodes import Node
from .translation import _


def ask(choices: Choices, methods: Sequence[str], workers: Workers) -> tuple[dict[str, Scar | Failure], Node]:
    """Each method's outcome with the panel's parameters, and a new node that shows where they agree and where not."""
    if not methods:
        raise InputError(_("Tick at least one method."))
    prepared = prepare(choices.case())
    outcomes = workers.map("Segmenting", _run, [(prepared, choices, method) for method in methods])
    node = nodes.add_segmentation(choices.scan, f"{choices.scan.GetName()} second opinion")
    node.SetAttribute(nodes.DERIVED_ATTRIBUTE, "1")
    nodes.keep_out_of_saved_scenes(node)
    if results := [outcome for outcome in outcomes if isinstance(outcome, Scar)]:
        for style, mask in zip((AGREED, DISPUTED), agreed_and_disputed(results), strict=True):
            nodes.add_mask(node, choices.scan, style, Volume(mask, prepared.case.grid))
    return dict(zip(methods, outcomes, strict=True)), node


def _run(prepared: PreparedCase, choices: Choices, method: str) -> Scar:
    analysis = choices.analysis(method)
    return segment_prepared(prepared, find_method(method), analysis.parameters, analysis.model)
