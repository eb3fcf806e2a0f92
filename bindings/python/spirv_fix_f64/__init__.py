"""Makes doubles in SPIR-V behave as they do in C."""

import os
import warnings
from typing import Unpack

from . import _c_api
from ._options import LayerOptions, Options
from ._results import Checked, Error, Finding, Fixed, Kind

__all__ = [
    "Checked",
    "Error",
    "Finding",
    "Fixed",
    "Kind",
    "LayerOptions",
    "Options",
    "add_wgsl_math",
    "check",
    "enable",
    "fix",
]
__version__ = _c_api.version()


def fix(module: bytes | bytearray | memoryview, /, **options: Unpack[Options]) -> Fixed:
    """Repairs or emulates the doubles of a binary SPIR-V module. Raises Error if it cannot."""
    return _c_api.fix(module, options)


def check(module: bytes | bytearray | memoryview, /, **options: Unpack[Options]) -> Checked:
    """Lists what is wrong with a binary SPIR-V module. Raises Error if it cannot be read."""
    return _c_api.check(module, options)


def add_wgsl_math(wgsl: str, /) -> str:
    """Lets a WGSL shader call erfc, hypot, tgamma and the rest of C's functions on f64.

    The result needs the layer, which enable() turns on. Without it, those calls give NaN.
    """
    if not isinstance(wgsl, str):
        raise TypeError(f"the shader must be a string of WGSL, not {type(wgsl).__name__}")
    return _c_api.add_wgsl_math(wgsl.encode()).decode()


def enable(**options: Unpack[LayerOptions]) -> None:
    """Turns the Vulkan layer on for this process and its children, as `spirv-fix-f64 run` does.

    Call it before wgpu, slangpy or anything else opens the GPU.
    """
    variables, notes = _c_api.layer_environment(options)
    for note in notes:
        warnings.warn(note, RuntimeWarning, stacklevel=2)
    os.environ.update(variables)
