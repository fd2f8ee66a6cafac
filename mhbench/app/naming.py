"""Messages on the page, where a setting is named by the label of its field."""

from mhbench.data.options import PredictOptions
from mhbench.designs.options import DesignSearch
from mhbench.options import literals
from mhbench.study.options import Study
from mhbench.words import Message, Setting, Wording, has, say
from mhbench.words.message import ON


def on_page(message: Message, lang: str) -> str:
    return message.text(lang, as_field)


def as_refusal(message: Message, lang: str) -> str:
    """It names the field to change, also where its own words do not."""
    about = message.setting
    if about and about not in (setting.name for setting in settings_in(message)):
        message = Message("app.about_field", field=Setting(about), message=message)
    return on_page(message, lang)


def settings_in(message: Message) -> list[Setting]:
    found: list[Setting] = []

    def note(setting: Setting, _lang: str) -> str:
        found.append(setting)
        return ""

    message.text("en", note)
    return list(dict.fromkeys(found))


def as_field(setting: Setting, lang: str) -> str:
    return say("app.field", lang, label=as_choice(setting, lang))


def as_choice(setting: Setting, lang: str) -> str:
    """A field's label, with any value in it."""
    name, value = setting.name, setting.value
    if name == "test" and "#" in value:
        name, value = "test_sheet", value.rpartition("#")[2]
    label = say(key, lang) if has(key := f"settings.{name}") else name
    if value in ("", ON):
        return label
    return say("app.with_value", lang, label=label, value=value_label(name, value, lang))


def value_label(setting: str, value: str, lang: str) -> str:
    """The user's own text, such as a sheet called two, is no option and stays as it is."""
    if (setting, value) == ("group", "none"):
        return say("app.no_group", lang)
    fields = DesignSearch.model_fields | Study.model_fields | PredictOptions.model_fields
    is_option = setting in fields and value in literals(fields[setting].annotation)
    return option_label(value, lang) if is_option else value


def option_label(value: str, lang: str) -> str:
    """How a field shows one of its options."""
    key = f"settings.is_{value}"
    return say(key, lang) if has(key) else Wording(lang).term(value)
