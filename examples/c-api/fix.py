"""Usage: fix.py LIBRARY IN.spv OUT.spv"""

import ctypes
import sys
from pathlib import Path


class Result(ctypes.Structure):
    """The first members of spirv_fix_f64_result."""

    _fields_ = (
        ("error", ctypes.c_char_p),
        ("words", ctypes.c_void_p),
        ("word_count", ctypes.c_size_t),
    )


def fix(library: ctypes.CDLL, module: bytes) -> bytes:
    library.spirv_fix_f64_fix.restype = ctypes.POINTER(Result)
    result = library.spirv_fix_f64_fix(module, ctypes.c_size_t(len(module) // 4), None)
    try:
        if result.contents.error:
            raise ValueError(result.contents.error.decode())
        return ctypes.string_at(result.contents.words, result.contents.word_count * 4)
    finally:
        library.spirv_fix_f64_free(result)


if __name__ == "__main__":
    library_path, source, target = sys.argv[1:]
    Path(target).write_bytes(fix(ctypes.CDLL(library_path), Path(source).read_bytes()))
