"""What the gorbot on the path offers to programs, and the shapes in which it stores things."""

import importlib
import inspect
import pkgutil
from functools import cached_property

import gorbot


def arguments(function):
    """`name` is required, `name=` has a default, and whatever follows `*` must be given by name."""
    if hasattr(function, "model_fields"):  # its signature is not built until its first use
        return ["*", *(name + "=" * (not f.is_required()) for name, f in function.model_fields.items())]
    listed = []
    for parameter in inspect.signature(function).parameters.values():
        stars = {parameter.VAR_POSITIONAL: "*", parameter.VAR_KEYWORD: "**"}.get(parameter.kind, "")
        if parameter.kind is parameter.KEYWORD_ONLY and not any(name[0] == "*" for name in listed):
            listed.append("*")
        listed.append(stars + parameter.name + "=" * (parameter.default is not parameter.empty))
    return listed


def own_modules():
    found = (module.name for module in pkgutil.walk_packages(gorbot.__path__, "gorbot."))
    return [name for name in found if "__main__" not in name and ".migrations." not in name]


def public_names():
    """`module:name` or `module:Class.member`, with its arguments if it is called."""
    names = {}
    for module in map(importlib.import_module, own_modules()):
        for name, value in vars(module).items():
            own = getattr(value, "__module__", None) == module.__name__ and callable(value)
            if name.startswith("_") or not (own or (name.isupper() and _assigns(module, name))):
                continue
            names[f"{module.__name__}:{name}"] = arguments(value) if own and _has_signature(value) else None
            for member, held in vars(value).items() if own and inspect.isclass(value) else ():
                if member.startswith(("_", "model_")):
                    continue
                called = inspect.isfunction(held) or isinstance(held, classmethod | staticmethod)
                if called or isinstance(held, property | cached_property):
                    names[f"{module.__name__}:{name}.{member}"] = (
                        arguments(getattr(value, member)) if called else None
                    )
    return names


def _assigns(module, name):
    lines = inspect.getsource(module).splitlines()
    return any(line.startswith((f"{name} =", f"{name}:")) and "TypeVar" not in line for line in lines)


def _has_signature(value):
    if not inspect.isclass(value):
        return inspect.isfunction(inspect.unwrap(value))
    plain = inspect.isfunction(value.__init__) and not getattr(value, "_is_protocol", False)
    return plain or issubclass(value, tuple)


def shape(schema):
    """A JSON schema without its prose."""
    if isinstance(schema, list):
        return [shape(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    prose = {key for key in ("title", "description") if isinstance(schema.get(key), str)}
    return {key: shape(value) for key, value in schema.items() if key not in prose}


def ruleset_shapes(ruleset):
    return {
        "tables": shape(ruleset.tables_type.model_json_schema()),
        "state": shape(ruleset.state_type.model_json_schema()),
    }
