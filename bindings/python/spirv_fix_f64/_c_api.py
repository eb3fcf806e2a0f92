"""c_api.h through ctypes, which lets other threads run during a call."""

import ctypes
import os
from collections.abc import Container, Iterator
from contextlib import contextmanager
from ctypes import POINTER, Structure, c_char_p, c_int, c_size_t, c_uint32, c_void_p
from pathlib import Path

from ._options import LayerOptions, Options, flags_of
from ._results import Checked, Error, Finding, Fixed, Kind

NATIVE = Path(__file__).resolve().parent / "native"
_MANIFEST = NATIVE / "share/vulkan/explicit_layer.d/VkLayer_spirv_fix_f64.json"
# Among the texts, --emulate-f64 would be one of the passes, and --msl is not known.
_BITS = {"emulate_f64": 4, "msl": 16}


class _Options(Structure):
    _fields_ = (
        ("flags", c_uint32),
        ("target_env", c_char_p),
        ("optimizer_flags", POINTER(c_char_p)),
        ("msl_version", c_char_p),
        ("msl_entry", c_char_p),
    )


class _Finding(Structure):
    _fields_ = (
        ("kind", c_uint32),
        ("result_id", c_uint32),
        ("instruction", c_char_p),
        ("legal_with", c_char_p),
        ("function", c_char_p),
        ("file", c_char_p),
        ("line", c_uint32),
        ("column", c_uint32),
    )


class _SplitConstant(Structure):
    _fields_ = (("id", c_uint32), ("high_id", c_uint32))


class _Variable(Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


class _Result(Structure):
    _fields_ = (
        ("error", c_char_p),
        ("words", c_void_p),
        ("word_count", c_size_t),
        ("msl", c_char_p),
        ("notes", c_char_p),
        ("fixed_count", c_size_t),
        ("changed", c_int),
        ("findings", POINTER(POINTER(_Finding))),
        ("finding_count", c_size_t),
        ("split_constants", POINTER(_SplitConstant)),
        ("split_constant_count", c_size_t),
        ("unvalidated", c_char_p),
        ("variables", POINTER(_Variable)),
        ("variable_count", c_size_t),
    )


_library = ctypes.CDLL(str(NATIVE / "c_api.so"))
_library.spirv_fix_f64_version.restype = c_char_p
_library.spirv_fix_f64_free.restype = None
_library.spirv_fix_f64_fix.restype = POINTER(_Result)
_library.spirv_fix_f64_check.restype = POINTER(_Result)
_library.spirv_fix_f64_layer_environment.restype = POINTER(_Result)
_library.spirv_fix_f64_add_wgsl_math.restype = c_size_t
_library.spirv_fix_f64_add_wgsl_math.argtypes = (c_char_p, c_size_t, c_char_p, c_size_t)


def _text(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def _list(by_name: dict[str, list[str]], without: Container[str] = ()) -> ctypes.Array[c_char_p]:
    flags = [flag for name in by_name if name not in without for flag in by_name[name]]
    if any("\0" in flag for flag in flags):
        raise Error("an option has a NUL character in it")
    return (c_char_p * (len(flags) + 1))(*(flag.encode() for flag in flags))


@contextmanager
def _call(function: str, *arguments: object) -> Iterator[_Result]:
    result = getattr(_library, function)(*arguments)
    try:
        if result.contents.error:
            raise Error(_text(result.contents.error))
        yield result.contents
    finally:
        _library.spirv_fix_f64_free(result)


def _arguments(module: bytes | bytearray | memoryview, options: Options) -> tuple[object, ...]:
    data = memoryview(module).tobytes()
    count, rest = divmod(len(data), 4)
    if rest:
        raise Error(f"not binary SPIR-V: its {len(data)} bytes are not a whole number of words")
    flags = flags_of(options, Options)
    given = _Options(
        flags=sum(bit for name, bit in _BITS.items() if name in flags),
        optimizer_flags=_list(flags, without=_BITS),
    )
    return (c_uint32 * count).from_buffer_copy(data), c_size_t(count), ctypes.byref(given)


def _findings(result: _Result) -> tuple[Finding, ...]:
    return tuple(
        Finding(
            kind=Kind(found.kind),
            instruction=_text(found.instruction),
            result_id=found.result_id,
            legal_with=_text(found.legal_with),
            function=_text(found.function),
            file=_text(found.file),
            line=found.line,
            column=found.column,
        )
        for found in (pointer.contents for pointer in result.findings[: result.finding_count])
    )


def _notes(result: _Result) -> tuple[str, ...]:
    return tuple(_text(result.notes).splitlines())


def version() -> str:
    return _text(_library.spirv_fix_f64_version())


def fix(module: bytes | bytearray | memoryview, options: Options) -> Fixed:
    with _call("spirv_fix_f64_fix", *_arguments(module, options)) as result:
        splits = result.split_constants[: result.split_constant_count]
        return Fixed(
            spirv=ctypes.string_at(result.words, 4 * result.word_count),
            changed=bool(result.changed),
            msl=_text(result.msl) or None,
            findings=_findings(result),
            notes=_notes(result),
            split_constants={split.id: split.high_id for split in splits},
            unvalidated=_text(result.unvalidated) or None,
        )


def check(module: bytes | bytearray | memoryview, options: Options) -> Checked:
    with _call("spirv_fix_f64_check", *_arguments(module, options)) as result:
        return Checked(_findings(result), _notes(result), _text(result.unvalidated) or None)


def add_wgsl_math(source: bytes) -> bytes:
    work = _library.spirv_fix_f64_add_wgsl_math
    result = ctypes.create_string_buffer(work(source, len(source), None, 0))
    if not len(source) <= work(source, len(source), result, len(result)) == len(result):
        raise MemoryError
    return result.raw


def layer_environment(options: LayerOptions) -> tuple[dict[str, str], tuple[str, ...]]:
    """The variables to set, and the notes."""
    flags = _list(flags_of(options, LayerOptions))
    with _call("spirv_fix_f64_layer_environment", os.fsencode(_MANIFEST), flags) as result:
        variables = result.variables[: result.variable_count]
        return {_text(v.name): os.fsdecode(v.value) for v in variables}, _notes(result)
