"""Controls that show a form's entries and change them. The form alone holds the state."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Any, Literal, TypeVar, get_args, get_origin

from nicegui import events, ui
from nicegui.elements.mixins.value_element import ValueElement

from mhbench.app.form import Form
from mhbench.app.naming import option_label
from mhbench.app.screens import widgets
from mhbench.app.screens.alerts import Alerts
from mhbench.app.tidying import tidied
from mhbench.designs.options import DesignSearch
from mhbench.errors import UserError
from mhbench.options import Options
from mhbench.study.options import Study
from mhbench.words import Message, Wording, has

Control = TypeVar("Control", bound=ValueElement[Any])


class Controls:
    def __init__(
        self,
        form: Form,
        kind: type[Options],
        words: Wording,
        changed: Callable[[], Awaitable[object]],
    ) -> None:
        self.form, self.words, self.alerts = form, words, Alerts(words)
        self._kind, self._changed = kind, changed
        self._fills: list[tuple[ui.element, Callable[[], object]]] = []
        self._checked: list[str] = []
        self._is_filling = False

    def take(self, changes: dict[str, Any]) -> Awaitable[object]:
        """The form changes at once, so that a quick second click builds on the first."""
        self.form.enter(**changes)
        return self._changed()

    def bind(
        self,
        control: Control,
        shown: Callable[[], Any],
        use: Callable[[Any], Awaitable[object]],
        options: Callable[[], dict[str, str]] | None = None,
    ) -> Control:
        """It shows what `shown` gives, and `use` gets each value that the user gives it."""

        def fill() -> None:
            value = shown()
            if isinstance(control, ui.select) and options:
                # A choice that is no longer on offer stays in sight until it is changed.
                chosen = value if isinstance(value, list) else [value]
                offered = options()
                offered |= {each: each for each in chosen if each not in (None, *offered)}
                if offered != control.options:
                    control.set_options(offered, value=value)
            control.value = value

        def handle(event: events.ValueChangeEventArguments[Any]) -> Any:
            return None if self._is_filling else use(event.value)

        self.on_fill(control, fill)
        return control.on_value_change(handle)

    def entry(
        self,
        control: Control,
        key: str,
        usual: Any,
        options: Callable[[], dict[str, str]] | None = None,
    ) -> Control:
        """A control of one entry, which is absent while it has the `usual` value."""
        control.props["data-setting"] = key
        return self.bind(
            control,
            lambda: self.form.get(key, usual),
            lambda value: self.take({key: None if value == usual else value}),
            options,
        )

    def on_fill(self, element: ui.element, fill: Callable[[], object]) -> None:
        """`fill` is called whenever the form is shown again, for as long as the element lasts."""
        self._fills.append((element, fill))

    def only_if(self, element: ui.element, is_shown: Callable[[], object]) -> ui.element:
        self.on_fill(element, lambda: element.set_visibility(bool(is_shown())))
        return element

    def fill(self) -> None:
        self._is_filling = True
        try:
            for element, fill in self._fills:  # Any that a fill adds are reached too.
                if not element.is_deleted:
                    fill()
        finally:
            self._is_filling = False
        self._fills = [each for each in self._fills if not each[0].is_deleted]

    @contextmanager
    def field(self, key: str) -> Iterator[str]:
        """The place of a setting's control, with its messages and its help. Gives its label."""
        with ui.column().classes("gap-1 items-stretch") as box:
            yield self.words(f"settings.{key}")
            self.alerts.place(key)
            ui.label(self._help(key)).classes("soft text-xs")
        self.only_if(box, lambda: self._applies(key))

    def _applies(self, key: str) -> bool:
        """Only a study's form hides fields. A prediction has settings of the same names."""
        return self._kind is not Study or self.form.applies(key)

    def setting(self, key: str) -> ui.element:
        """The field of a setting, of the sort that its type calls for."""
        declared = self._kind.model_fields[key]
        default = declared.default
        default = default[0] if isinstance(default, tuple) and default else default
        self._checked.append(key)
        with self.field(key) as label:
            if declared.annotation is bool:
                return self.entry(ui.checkbox(label), key, False)
            if names := _options(declared.annotation):
                shown = {"": self.words("settings.detected")} if default is None else {}
                shown |= {name: option_label(name, self.words.lang) for name in names}
                return self.entry(widgets.choice(label, shown), key, default or "")
            hint = "" if default in (None, ()) else str(default)
            return self.entry(widgets.typed(label, hint), key, "")

    def settings(self, *keys: str) -> None:
        with widgets.grid():
            for key in keys:
                self.setting(key)

    def refusals(self) -> Iterator[Message]:
        """For each field whose own value is wrong."""
        for key in filter(self._applies, self._checked):
            try:
                self._kind.parse({key: tidied(key, self.form.get(key)) or None})
            except UserError as error:
                yield error.message

    def _help(self, key: str) -> str:
        if self.words.lang == "zh":
            own = f"settings.design_{key}_help"
            return self.words(
                own if self._kind is DesignSearch and has(own) else f"settings.{key}_help"
            )
        return " ".join(str(self._kind.model_fields[key].description).split())


def _options(annotation: Any) -> tuple[str, ...]:
    """The names that a setting takes, if it takes only one of some names."""
    kinds = [each for each in get_args(annotation) if each is not type(None)]
    alone = annotation if get_origin(annotation) is Literal or len(kinds) != 1 else kinds[0]
    return get_args(alone) if get_origin(alone) is Literal else ()
