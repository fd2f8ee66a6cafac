"""Messages on the page, where a setting is named by the label of its field."""

from mhbench.words import Message, Setting, Wording, has, say
from mhbench.words.message import ON


def on_page(message: Message, lang: str) -> str:
    return message.text(lang, as_field)


def as_field(setting: Setting, lang: str) -> str:
    key = f"settings.{setting.name}"
    label = say(key, lang) if has(key) else setting.name
    if setting.value in ("", ON):
        return say("app.field", lang, label=label)
    return say("app.field_with_value", lang, label=label, value=option_label(setting.value, lang))


def option_label(value: str, lang: str) -> str:
    """How a field shows one of its options."""
    key = f"settings.is_{value}"
    return say(key, lang) if has(key) else Wording(lang).term(value)
