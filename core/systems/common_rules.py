"""Rules and words that several games have in common."""

from collections.abc import Sequence

from core.errors import NotationError
from core.game import Kind

MOST_TARGET = 999

Faces = tuple[int, ...]

TENS = Kind("tens", "Tens", 10, tuple(f"{face % 10}0" for face in range(1, 11)))
UNITS = Kind("units", "Units", 10, tuple(f"{face % 10}" for face in range(1, 11)))


def percentile(tens: int, units: int) -> int:
    """From the faces of the two dice. 00 and 0 make 100."""
    return tens % 10 * 10 + units % 10 or 100


def need_target(push: bool, vs: int | None) -> None:
    if push and vs is None:
        raise NotationError("`push` needs a target, such as `vs 15`, to tell what a failure is.")


def with_face(faces: Faces, face: int) -> Faces:
    """Sorted, so that the order of rolling makes no states of its own."""
    return tuple(sorted((*faces, face)))


def dropped(
    dice: Sequence[tuple[Kind, int]], is_best: bool, is_worst: bool
) -> list[tuple[Kind, int]]:
    """The one die that advantage or disadvantage leaves out. Together they cancel."""
    if is_best == is_worst:
        return []
    return [(min if is_best else max)(dice, key=lambda die: die[1])]


def total_against(total: int, vs: int | None) -> str:
    """With no target there is nothing to add, as the total is then the headline."""
    if vs is None:
        return ""
    if total == vs:
        return f"Total {total}, exactly the target"
    return f"Total {total} against {vs}, {abs(total - vs)} {'over' if total > vs else 'short'}"
