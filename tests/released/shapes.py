"""The shapes in which gorbot stores things."""


def shape(schema):
    """A JSON schema without its prose."""
    if isinstance(schema, list):
        return [shape(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    prose = {key for key in ("title", "description") if isinstance(schema.get(key), str)}
    return {key: shape(value) for key, value in schema.items() if key not in prose}


def unnamed(schema, classes=None):
    """A JSON schema with each class written out where it is used, since stored data names no class."""
    if isinstance(schema, list):
        return [unnamed(item, classes) for item in schema]
    if not isinstance(schema, dict):
        return schema
    classes = schema.get("$defs", classes)
    used = classes[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    parts = {key: value for key, value in schema.items() if key not in ("$defs", "$ref")}
    return {key: unnamed(value, classes) for key, value in (used | parts).items()}


def ruleset_shapes(ruleset):
    return {
        "tables": shape(ruleset.tables_type.model_json_schema()),
        "state": shape(ruleset.state_type.model_json_schema()),
    }
