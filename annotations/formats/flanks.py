"""Keeps a capture history from counting one animal's unlinked left and right flanks as two."""

from annotations.formats.choices import ANY_SIDE, LEFT, RIGHT
from annotations.formats.selection import Selection
from reid_core.profiles import FIN
from reid_core.wording import counted

SAME_FROM_BOTH_SIDES = (FIN, "face")  # profiles
MOSTLY = 0.75  # of the individuals; with more of them sideless, the few recorded sides do not decide for all
_WHY = " (so that no animal counts twice)"


def keep_flanks_apart(selection: Selection) -> None:
    """An individual known from both sides has been compared with everyone. Any two of these may be one animal: one
    known from the left only, one from the right only, and one without a recorded side.

    Then only one side's photos are used, even of those known from both. Their other side would make them easier to
    catch than the rest, which biases a population estimate low.
    """
    if selection.choices.side in (LEFT, RIGHT) or selection.catalog.settings.profile in SAME_FROM_BOTH_SIDES:
        return
    left, right = ({each.individual_id for each in selection.recorded if each.side == side} for side in (LEFT, RIGHT))
    present = {animal.individual_id for animal in selection.animals}
    sideless = present - left - right
    groups = {
        "the left only": present & left - right,
        "the right only": present & right - left,
        "no recorded side": sideless,
    }
    unlinked = [f"{len(group):,} from {name}" for name, group in groups.items() if group]
    if len(unlinked) < 2 or len(sideless) > MOSTLY * len(present):
        if len(sideless) > 1:
            selection.notes.append(
                f"No left or right side is recorded for {counted(len(sideless), 'individual')}, so one animal's two"
                " flanks could count as two. Record the sides to rule that out."
            )
        if selection.choices.side != ANY_SIDE:
            side, fewer = min((RIGHT, right - left), (LEFT, left - right), key=lambda each: len(each[1] & present))
            selection.keep(lambda animal: animal.individual_id not in fewer, f"known from the {side} side only{_WHY}")
        return
    risk = f"Some individuals may be one animal under two names: known are {', '.join(unlinked)}."
    if selection.choices.side == ANY_SIDE:
        selection.notes.append(f"{risk} All are counted, as you chose, which can inflate an estimate.")
        return
    one_sided = {LEFT: left - right, RIGHT: right - left}

    def shown(side: str) -> set[int]:
        """A photo without a side must show the only flank by which its individual is known."""
        return {
            each.id
            for each in selection.animals
            if each.side == side or (not each.side and each.individual_id in one_sided[side])
        }

    candidates = {side: shown(side) for side in (LEFT, RIGHT)}
    side = max(
        candidates, key=lambda it: len({each.individual_id for each in selection.animals if each.id in candidates[it]})
    )
    selection.keep(lambda animal: animal.side or animal.id in candidates[side], f"side not recorded{_WHY}")
    selection.keep(lambda animal: animal.id in candidates[side], f"not the {side} side{_WHY}")
    selection.notes.append(
        f"{risk} So only the {side} side is used, which keeps the most. Choose another side, or all (--side any), to"
        " change that."
    )
