"""Forms that correct one animal's labels, or a whole individual."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from reid_core.catalog.queries import Animal, Individual, next_name
from reid_core.errors import ResightError
from reid_core.wording import counted
from resight.workbench import session
from resight.workbench.parts.correcting import attempt
from resight.workbench.parts.messages import plain

SEXES = ["female", "male"]
TYPED = {"species": "Species", "date": "Date (year-month-day)", "place": "Place", "encounter": "Encounter"}
GRADES = {
    "quality": ("(none)", "1 poor", "2 fair", "3 good"),
    "distinctiveness": ("(none)", "1 faint", "2 fair", "3 clear"),
}


def edit_animal(animal: Animal) -> None:
    """Saving passes the animal as it was shown, so that another person's change since is a conflict."""
    panel = st.popover("Edit", icon=":material/edit:", type="tertiary", key=f"edit-{animal.id}", on_change="rerun")
    seen_key = f"seen-{animal.id}"
    if not panel.open:
        st.session_state.pop(seen_key, None)
        return
    seen: Animal = st.session_state.setdefault(seen_key, animal)
    key = f"labels-{seen.id}-{seen.version}"

    def finish(correction: Callable[[], object], done: str = "Saved.") -> None:
        attempt(correction, done)
        st.session_state[f"edit-{animal.id}"] = False

    def save() -> None:
        fields = ("individual", "side", "notes", *TYPED, *GRADES)
        typed = {field: st.session_state[f"{key}-{field}"] or None for field in fields}
        session.corrections().set_labels(
            seen, False, **{name: value for name, value in typed.items() if value != getattr(seen, name)}
        )

    with panel:
        with st.form(key, border=False, width=340):
            _choice("Individual", _names(), seen.individual, f"{key}-individual")
            _choice("Side", ["left", "right"], seen.side, f"{key}-side")
            for column, (field, words) in zip(st.columns(2), GRADES.items(), strict=True):
                label, grade = field.capitalize(), getattr(seen, field) or 0
                column.selectbox(label, range(len(words)), grade, words.__getitem__, f"{key}-{field}")
            for field, label in TYPED.items():
                st.text_input(label, getattr(seen, field) or "", key=f"{key}-{field}")
            st.text_area("Notes", seen.notes or "", key=f"{key}-notes", height=68)
            st.form_submit_button("Save", type="primary", on_click=finish, args=(save,))
        with st.container(horizontal=True):
            for label, delete in (
                ("Not an animal", lambda: session.corrections().delete_animal(seen)),
                ("Delete the photo", lambda: session.corrections().delete_photo(seen.photo_id)),
            ):
                st.button(label, f"{key}-{label}", on_click=finish, args=(delete, "Deleted. History can undo it."))


def edit_individual(individual: Individual, ticked: Sequence[Animal]) -> None:
    """`ticked` are the photos to move or split off."""
    name, others = individual.name, [each for each in _names() if each != individual.name]
    fix, photos = session.corrections(), counted(len(ticked), "ticked photo")
    form = partial(_one_field_form, f"{individual.id}-{name}")
    with st.container(horizontal=True):
        form(
            "Rename",
            partial(st.text_input, "New name", name),
            partial(fix.rename, name),
            "The old name stays findable.",
        )
        form(
            "Sex",
            partial(
                st.selectbox, "Sex", [*SEXES, "unknown"], SEXES.index(individual.sex) if individual.sex in SEXES else 2
            ),
            lambda sex: fix.set_sex(name, sex if sex in SEXES else None),
        )
        form(
            "Merge",
            partial(st.selectbox, "Into", others, None),
            partial(fix.merge, name),
            f"All photos of {plain(name)} go there.",
        )
        form("Move", partial(st.selectbox, "To", others, None), partial(fix.move, ticked), f"Moves {photos}.")
        form(
            "Split",
            partial(st.text_input, "New individual", next_name(session.catalog().record)),
            partial(fix.split, ticked),
            f"It gets {photos}.",
        )
        with st.popover("Delete"):
            st.caption("The photos stay, without a name. History can undo it.")
            st.button(
                f"Delete {plain(name)}", on_click=attempt, args=(partial(fix.delete_individual, name), "Deleted.")
            )


def _names() -> list[str]:
    return [each.name for each in session.catalog().individuals()]


def _choice(label: str, options: Sequence[str], current: str | None, key: str) -> None:
    options = options if current is None or current in options else [*options, current]
    st.selectbox(
        label, ["", *options], 1 + options.index(current) if current else 0, lambda each: each or "(none)", key
    )


def _one_field_form(
    scope: str, verb: str, field: Callable[..., object], apply: Callable[[str], None], note: str = ""
) -> None:
    key = f"{verb}-{scope}"

    def submit() -> None:
        st.session_state[f"{key}-open"] = False
        if not (value := st.session_state[f"{key}-value"]):
            raise ResightError(f"Nothing was changed: {verb.lower()} needs a name.")
        apply(value)

    with st.popover(verb, key=f"{key}-open", on_change="rerun"), st.form(key, border=False, width=280):
        field(key=f"{key}-value")
        st.caption(note)
        st.form_submit_button("Save", type="primary", on_click=attempt, args=(submit,))
