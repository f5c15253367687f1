"""Discord's documented limits on request bodies. Each check raises a Breach that names the field."""

import re

from .base import Breach
from .messages import ACTION_ROW, BUTTON, LABEL, SELECT, TEXT_INPUT, parts

FILE_SIZE = 10 * 1024 * 1024
SUBCOMMAND, GROUP, STRING, INTEGER, BOOLEAN, USER, CHANNEL, ROLE, NUMBER = 1, 2, 3, 4, 5, 6, 7, 8, 10
LINK_STYLE = 5


def hold(true, otherwise):
    if not true:
        raise Breach(otherwise)


def _sized(holder, key, least, most, kind):
    """A field whose least size is 0 may also be absent."""
    value = kind() if holder.get(key) is None else holder[key]
    hold(isinstance(value, kind), f"{key} must be a {kind.__name__}, not {value!r:.60}")
    hold(
        least <= len(value) <= most, f"{key} must be {least} to {most} long, not {len(value)}: {value!r:.60}"
    )
    return value


def text(holder, key, least, most):
    return _sized(holder, key, least, most, str)


def items(holder, key, least, most):
    found = _sized(holder, key, least, most, list)
    hold(all(isinstance(each, dict) for each in found), f"{key} must hold objects")
    return found


def _between(holder, key, least, most):
    hold(holder.get(key) is None or least <= holder[key] <= most, f"{key} must be from {least} to {most}")


def _unique(values, what):
    repeated = {each for each in values if values.count(each) > 1}
    hold(not repeated, f"{what} is repeated: {repeated}")


def message(body, files, *, editing=None, file_size=FILE_SIZE):
    content = text(body, "content", 0, 2000)
    hold(len(str(body.get("nonce") or "")) <= 25, "nonce must be at most 25 long")
    hold(len(files) <= 10, "a message holds at most 10 files")
    for name, data in files:
        hold(len(data) <= file_size, f"the file {name} is over {file_size} bytes")
    _embeds(items(body, "embeds", 0, 10))
    _allowed_mentions(body.get("allowed_mentions") or {})
    rows = items(body, "components", 0, 5)
    for row in rows:
        _row(row)
    _custom_ids(rows)
    kept = editing and any(
        getattr(editing, key) for key in ("content", "components", "embeds", "attachments") if key not in body
    )
    held = content.strip() or rows or files or body.get("embeds") or (editing and body.get("attachments"))
    hold(held or kept, "a message may not be empty")


def _embeds(embeds):
    total = 0
    for embed in embeds:
        texts = [text(embed, "title", 0, 256), text(embed, "description", 0, 4096)]
        texts += [
            text(embed.get("footer", {}), "text", 0, 2048),
            text(embed.get("author", {}), "name", 0, 256),
        ]
        for field in items(embed, "fields", 0, 25):
            texts += [text(field, "name", 0, 256), text(field, "value", 0, 1024)]
        total += sum(map(len, texts))
    hold(total <= 6000, "embeds hold at most 6000 characters altogether")


def _allowed_mentions(allowed):
    parsed = allowed.get("parse") or []
    hold(set(parsed) <= {"users", "roles", "everyone"}, f"allowed_mentions cannot parse {parsed}")
    for kind in ("users", "roles"):
        listed = _sized(allowed, kind, 0, 100, list)
        hold(not (listed and kind in parsed), f"allowed_mentions both parses and lists {kind}")


def _custom_ids(components):
    _unique([part["custom_id"] for part in parts(components) if part.get("custom_id")], "custom_id")


def _row(row):
    hold(row.get("type") == ACTION_ROW, "the stand-in takes only action rows at the top of a message")
    controls = items(row, "components", 1, 5)
    for control in controls:
        if control.get("type") == BUTTON:
            _button(control)
        else:
            hold(len(controls) == 1, "a select needs a row to itself")
            _select(control)


def _button(button):
    hold(button.get("style") in range(1, 6), "a button needs a style from 1 to 5")
    text(button, "label", 0 if button.get("emoji") else 1, 80)
    link = button["style"] == LINK_STYLE
    text(button, "url", *((1, 512) if link else (0, 0)))
    text(button, "custom_id", *((0, 0) if link else (1, 100)))


def _select(select):
    hold(select.get("type") == SELECT, f"the stand-in does not take component type {select.get('type')} here")
    text(select, "custom_id", 1, 100)
    text(select, "placeholder", 0, 150)
    options = items(select, "options", 1, 25)
    for option in options:
        text(option, "label", 1, 100)
        text(option, "value", 1, 100)
        text(option, "description", 0, 100)
    _unique([option["value"] for option in options], "an option's value")
    _between(select, "max_values", 1, len(options))
    _between(select, "min_values", 0, select.get("max_values") or 1)


def modal(body):
    text(body, "custom_id", 1, 100)
    text(body, "title", 1, 45)
    for holder in items(body, "components", 1, 5):
        labelled = holder.get("type") == LABEL
        field = holder.get("component", {}) if labelled else items(holder, "components", 1, 1)[0]
        hold(field.get("type") == TEXT_INPUT, "the stand-in takes only text inputs in a modal")
        text(holder if labelled else field, "label", 1, 45)
        text(holder, "description", 0, 100)
        text(field, "custom_id", 1, 100)
        text(field, "placeholder", 0, 100)
        text(field, "value", 0, 4000)
        _between(field, "min_length", 0, 4000)
        _between(field, "max_length", 1, 4000)
    _custom_ids(body["components"])


def choices(holder):
    """Checks the choices of an option or of an autocompletion, and counts their characters."""
    size = 0
    for choice in items(holder, "choices", 0, 25):
        hold(choice.get("value") is not None, "a choice needs a value")
        size += len(text(choice, "name", 1, 100)) + len(
            text({"value": str(choice["value"])}, "value", 0, 100)
        )
    return size


def commands(body):
    every = items({"commands": body}, "commands", 0, 130)
    slashes = [command for command in every if command.get("type", 1) == 1]
    hold(len(slashes) <= 100, f"there may be 100 slash commands, not {len(slashes)}")
    for command in slashes:
        hold(_declaration(command) <= 8000, f"/{command['name']} is over 8000 characters altogether")
    _unique([command["name"] for command in slashes], "a command's name")


def _declaration(declared):
    """Checks a command or an option with all that is under it, and counts its characters."""
    name = text(declared, "name", 1, 32)
    try:
        hold(re.fullmatch(r"[-'\w]+", name) and name == name.lower(), "a name is one lower-case word")
        size = len(name) + len(text(declared, "description", 1, 100)) + choices(declared)
        hold(not (declared.get("autocomplete") and declared.get("choices")), "choices exclude autocomplete")
        _between(declared, "min_length", 0, 6000)
        _between(declared, "max_length", 1, 6000)
        options = items(declared, "options", 0, 25)
        size += sum(map(_declaration, options))
        _unique([option["name"] for option in options], "an option's name")
        nesting = {option.get("type") in (SUBCOMMAND, GROUP) for option in options}
        hold(len(nesting) < 2, "subcommands exclude other options")
        required = [bool(option.get("required")) for option in options]
        hold(required == sorted(required, reverse=True), "required options must come first")
    except Breach as breach:
        raise Breach(f"{name}: {breach}") from None
    return size
