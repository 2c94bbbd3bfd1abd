"""What segments' names make plain. Where they do not, nothing is guessed."""

import re
from collections.abc import Mapping

_CHAMBER_WORDS = {
    "la": r"la|left atri\w+|atrium left",
    "rv": r"rv|right ventric\w+|ventricle right",
    "lv": r"lv|left ventric\w+|ventricle left",
    "ra": r"ra|right atri\w+|atrium right",
}
_EXCLUDE_WORDS = r"exclu\w+|leave out|veins?|[lr][siulcm]pv|pvs?|appendage|laa|valves?|mitral|tricuspid|aorta"
_REMOTE_WORDS = r"remote"
_LESION_WORDS = r"scar|infarct\w*|no ?reflow|mvo|fibrosis"
_WALL_WORDS = r"wall|myo|myocardium"
_OUTER_WORDS = r"epi|epicardium|epi ?(cardial )?contour"
_SEPTUM_WORDS = r"septum"
_CAVITY_WORDS = r"blood|bloodpool|pool|cavity|lumen|endo|endocardium|endo ?(cardial )?contour"


def suggest_chamber(names: Mapping[str, str]) -> str | None:
    named = {_chamber(name) for name in names.values()} - {None}
    return named.pop() if len(named) == 1 and named != {"ra"} else None


def suggest_roles(names: Mapping[str, str], chamber: str | None) -> dict[str, str]:
    """The role of each segment, by ID, that has a plain one for this chamber."""
    whole_heart = len({_chamber(name) for name in names.values()} - {None}) > 1
    found: dict[str | None, list[str]] = {}
    for segment_id, name in names.items():
        role = role_of(name)
        # In a whole heart, plain "myocardium" is the left ventricle's.
        owner = _chamber(name) or ("lv" if whole_heart and role == "wall" else chamber)
        if owner == chamber:
            found.setdefault(role, []).append(segment_id)
    roles = dict.fromkeys(found.get("exclude", []), "exclude")
    for role in "cavity", "wall", "remote", *(["septum"] if chamber == "rv" else []):
        if len(found.get(role, [])) == 1:
            roles[found[role][0]] = role
    if "cavity" in roles.values() and "wall" not in found and len(found.get("epicardium", [])) == 1:
        roles[found["epicardium"][0]] = "wall"
    # Where labels cannot overlap, an infarct's label is cut out of the myocardium's, but it is wall all the same.
    if "wall" in roles.values() and chamber != "rv":
        roles.update(dict.fromkeys(found.get("lesion", []), "wall"))
    return roles


def role_of(name: str) -> str | None:
    words = {
        "remote": _REMOTE_WORDS,
        "exclude": _EXCLUDE_WORDS,
        "wall": _WALL_WORDS,
        "lesion": _LESION_WORDS,
        "cavity": _CAVITY_WORDS,
        "septum": _SEPTUM_WORDS,
        "epicardium": _OUTER_WORDS,
    }
    for role, pattern in words.items():
        if _mentions(name, pattern):
            return role
    is_just_a_chamber = any(
        re.fullmatch(rf"(heart )?({words})( of heart)?", _plain(name)) for words in _CHAMBER_WORDS.values()
    )
    return "cavity" if is_just_a_chamber else None


def _chamber(name: str) -> str | None:
    return next((chamber for chamber, pattern in _CHAMBER_WORDS.items() if _mentions(name, pattern)), None)


def _mentions(name: str, pattern: str) -> bool:
    return re.search(rf"\b({pattern})\b", _plain(name)) is not None


def _plain(name: str) -> str:
    """Lower-case words only: LeftAtrium_wall becomes left atrium wall."""
    return " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
