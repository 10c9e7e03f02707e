"""The phone that a flow runs on. Its header has a property for each setting, such as `droidsweep-locale`."""

from pydantic import ValidationError

from droidsweep.device.settings import Phone
from droidsweep.flows.fields import Fields
from droidsweep.flows.writing import scalar

_PROPERTIES = {name: f"droidsweep-{name.replace('_', '-')}" for name in Phone.model_fields}


def write_phone(phone: Phone) -> list[str]:
    """The lines under `properties:`; none for the default phone."""
    changed = phone.model_dump(exclude_defaults=True)
    return [f"  {_PROPERTIES[name]}: {scalar(str(value))}" for name, value in changed.items()]


def read_phone(properties: Fields) -> Phone | None:
    """None if the header names no setting."""
    keys = {name: key for name, key in _PROPERTIES.items() if key in properties}
    return _checked(properties, keys) if keys else None


def read_setting(fields: Fields, name: str) -> str:
    """A language or a time zone, as the field of an action. An empty one is the phone's own."""
    return fields.text(name) and str(getattr(_checked(fields, {name: name}), name))


def _checked(fields: Fields, keys: dict[str, str]) -> Phone:
    try:
        return Phone.model_validate({name: fields.text(key) for name, key in keys.items()})
    except ValidationError as error:
        first = error.errors()[0]
        key = keys[str(first["loc"][0])]
        raise fields[key].error(f"bad value for `{key}`: {first['msg'].removeprefix('Value error, ')}") from None
