"""Turns the floats of a SPIR-V module into doubles, to get doubles into code that others wrote."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

OP_EXT_INST_IMPORT = 11
OP_EXT_INST = 12
OP_CAPABILITY = 17
OP_TYPE_FLOAT = 22
OP_TYPE_VECTOR = 23
OP_CONSTANT = 43
OP_SPEC_CONSTANT = 50
OP_FUNCTION = 54
OP_DECORATE = 71
OP_MEMBER_DECORATE = 72
OP_FCONVERT = 115
CAPABILITY_FLOAT64 = 10
# ArrayStride, MatrixStride, Location, Offset and XfbStride.
SIZE_DECORATIONS = (6, 7, 30, 35, 37)
# Radians to Log2.
MATH_INSTRUCTIONS = range(11, 31)
HEADER_WORDS = 5

# The opcode, and then the operands.
Instruction = list[int]


@dataclass
class Module:
    header: list[int]
    instructions: list[Instruction]

    @staticmethod
    def parse(data: bytes) -> "Module":
        words = list(struct.unpack(f"<{len(data) // 4}I", data))
        instructions = []
        start = HEADER_WORDS
        while start < len(words):
            end = start + (words[start] >> 16)
            instructions.append([words[start] & 0xFFFF, *words[start + 1 : end]])
            start = end
        return Module(words[:HEADER_WORDS], instructions)

    def to_bytes(self) -> bytes:
        words = list(self.header)
        for opcode, *operands in self.instructions:
            words += [(len(operands) + 1) << 16 | opcode, *operands]
        return struct.pack(f"<{len(words)}I", *words)

    def all(self, opcode: int) -> Iterator[Instruction]:
        return (instruction for instruction in self.instructions if instruction[0] == opcode)

    def float_type(self, width: int) -> int | None:
        return next((i[1] for i in self.all(OP_TYPE_FLOAT) if i[2:] == [width]), None)

    def new_id(self) -> int:
        self.header[3] += 1
        return self.header[3] - 1

    def has_float64(self) -> bool:
        return [OP_CAPABILITY, CAPABILITY_FLOAT64] in self.instructions

    def add_float64(self) -> None:
        if not self.has_float64():
            self.instructions.insert(0, [OP_CAPABILITY, CAPABILITY_FLOAT64])

    def declare(self, opcode: int, *operands: int) -> int:
        """Finds a type, or adds it before the first function."""
        for instruction in self.all(opcode):
            if instruction[2:] == list(operands):
                return instruction[1]
        position = self.instructions.index(next(self.all(OP_FUNCTION)))
        self.instructions.insert(position, [opcode, self.new_id(), *operands])
        return self.instructions[position][1]


def retype_calls(module: Module) -> bool:
    """Makes each math call on floats convert its operands, call on doubles, and convert back."""
    float_type = module.float_type(32)
    sizes = {i[1]: i[3] for i in module.all(OP_TYPE_VECTOR) if i[2] == float_type}
    name = list(struct.unpack("<4I", b"GLSL.std.450\0\0\0\0"))
    imports = [i[1] for i in module.all(OP_EXT_INST_IMPORT) if i[2:] == name]
    calls = [
        i
        for i in module.all(OP_EXT_INST)
        if i[3] in imports and i[4] in MATH_INSTRUCTIONS and (i[1] == float_type or i[1] in sizes)
    ]
    if not calls:
        return False
    module.add_float64()
    double = module.declare(OP_TYPE_FLOAT, 64)
    for call in calls:
        _, narrow, result, glsl, number, *operands = call
        wide = module.declare(OP_TYPE_VECTOR, double, sizes[narrow]) if narrow in sizes else double
        widened = [[OP_FCONVERT, wide, module.new_id(), operand] for operand in operands]
        site = [
            OP_EXT_INST,
            wide,
            module.new_id(),
            glsl,
            number,
            *(i[2] for i in widened),
        ]
        position = module.instructions.index(call)
        narrowed = [OP_FCONVERT, narrow, result, site[2]]
        module.instructions[position : position + 1] = [*widened, site, narrowed]
    return True


def retype_floats(module: Module) -> bool:
    """Makes every float a double, and every offset twice as large. Often that is not valid."""
    float_type = module.float_type(32)
    if float_type is None or module.float_type(64) is not None:
        return False
    module.add_float64()
    for instruction in module.instructions:
        opcode = instruction[0]
        if opcode == OP_TYPE_FLOAT and instruction[1] == float_type:
            instruction[2] = 64
        elif opcode in (OP_CONSTANT, OP_SPEC_CONSTANT) and instruction[1] == float_type:
            (value,) = struct.unpack("<f", struct.pack("<I", instruction[3]))
            instruction[3:] = struct.unpack("<2I", struct.pack("<d", value))
        elif opcode in (OP_DECORATE, OP_MEMBER_DECORATE):
            decoration = instruction[2 if opcode == OP_DECORATE else 3]
            if decoration in SIZE_DECORATIONS:
                instruction[-1] = instruction[-1] * 2 & 0xFFFFFFFF
    return True


def retyped(data: bytes, retype: Callable[[Module], bool]) -> bytes | None:
    module = Module.parse(data)
    return module.to_bytes() if retype(module) else None
