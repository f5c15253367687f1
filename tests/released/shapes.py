"""The shapes in which gorbot stores things."""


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
