"""What fix() and check() return and raise."""

from dataclasses import dataclass, field
from enum import IntEnum


class Error(Exception):
    """A module or an option was refused. The message gives the cause."""


class Kind(IntEnum):
    """Why an instruction is listed. The C header, c_api.h, explains each."""

    MATH = 0
    BITS = 1
    NARROWED = 2
    UNSUPPORTED = 3
    UNRELIABLE = 4
    REARRANGEABLE = 5
    EXPANDED = 6
    FLOAT_CONSTANT = 7
    SLOW = 8


@dataclass(frozen=True)
class Finding:
    """An instruction that is wrong, or imprecise, on 64 bits."""

    kind: Kind
    instruction: str
    result_id: int
    legal_with: str
    """The Vulkan feature under which the instruction is legal, or empty."""
    function: str
    """This and the rest come from debug information, and are empty or 0 without it."""
    file: str
    line: int
    column: int

    @property
    def is_illegal(self) -> bool:
        """Whether SPIR-V forbids it, so that `--check` would exit with 1."""
        return self.kind in (Kind.MATH, Kind.BITS, Kind.UNSUPPORTED)


@dataclass(frozen=True)
class Checked:
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    unvalidated: str | None
    """The note that the module is newer than this build's validator."""


@dataclass(frozen=True)
class Fixed:
    spirv: bytes = field(repr=False)
    changed: bool
    msl: str | None = field(repr=False)
    findings: tuple[Finding, ...]
    """The instructions that were replaced."""
    notes: tuple[str, ...]
    """What the host program must do differently, and what else you should know."""
    split_constants: dict[int, int]
    """For each specialization constant that emulation split, the id of its high word."""
    unvalidated: str | None
    """The note that the module is newer than this build's validator."""
