"""The options, and how the C API spells them."""

import typing
from collections.abc import Mapping, Sequence
from typing import TypedDict


class _SharedOptions(TypedDict, total=False):
    device: str | None
    emulate_f64: bool
    emulate_i64: bool
    allow_int64: bool
    widen: bool
    no_widen: bool
    only_illegal: bool
    skip_validation: bool


class Options(_SharedOptions, total=False):
    """Each is the command's option of that name. `optimizer_flags` are those of spirv-opt."""

    allow_int64_atomics: bool
    outline: bool
    target_env: str | None
    optimizer_flags: Sequence[str]
    msl: bool
    msl_ios: bool
    msl_version: str | None
    entry: str | None


class LayerOptions(_SharedOptions, total=False):
    """Each is the option of that name of `spirv-fix-f64 run`."""

    no_int64: bool
    verbose: bool


def flags_of(options: Mapping[str, object], known: type) -> dict[str, list[str]]:
    """The options that are set, as the command line spells them. `known` is their TypedDict."""
    types = typing.get_type_hints(known)
    flags: dict[str, list[str]] = {}
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if name not in types:
            raise TypeError(f"unknown option {name!r}; the options are {', '.join(sorted(types))}")
        if types[name] is bool:
            if not isinstance(value, bool):
                raise TypeError(f"{name} must be True or False, not {value!r}")
            if value:
                flags[name] = [flag]
        elif name == "optimizer_flags":
            is_list = isinstance(value, Sequence) and not isinstance(value, str)
            items = typing.cast(Sequence[str], value)
            if not is_list or not all(isinstance(item, str) for item in items):
                raise TypeError(f"{name} must be a list of strings, not {value!r}")
            flags[name] = list(items)
        elif isinstance(value, str):
            flags[name] = [f"{flag}={value}"]
        elif value is not None:
            raise TypeError(f"{name} must be a string, not {value!r}")
    return flags
