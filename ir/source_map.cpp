#include "ir/source_map.h"

#include "source/opcode.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Every location holds a copy of its names.
constexpr size_t kMaxNameBytes = 1024;

std::string Name(const Instruction& instruction, uint32_t index) {
  const auto& words = instruction.GetInOperand(index).words;
  return LiteralString({words.begin(), std::min(words.size(), kMaxNameBytes / sizeof(uint32_t))});
}

uint32_t WordOrZero(const Instruction& instruction, uint32_t index) {
  return index < instruction.NumInOperands() ? WordOf(instruction, index) : 0;
}

}  // namespace

SourceMap::SourceMap(const Module& module) : module_(module), origins_(module.id_bound()) {
  Origin origin;
  for (const Instruction* instruction : module.instructions()) {
    const spv::Op opcode = instruction->opcode();
    if (opcode == OpFunction) origin.function = instruction->result_id();
    ++origin.position;
    origins_[instruction->result_id()] = origin;
    if (opcode == OpLine || module.IsDebug(*instruction, Debug::kLine)) {
      origin.line = instruction;
    } else if (opcode == OpNoLine || spvOpcodeIsBlockTerminator(opcode) ||
               module.IsDebug(*instruction, Debug::kNoLine)) {
      origin.line = nullptr;
    }
  }
}

std::string SourceMap::FileName(uint32_t id) const {
  const Instruction* file = module_.Find(id);
  if (file != nullptr && module_.IsDebug(*file, Debug::kSource)) {
    file = module_.Find(WordOrZero(*file, 2));
  }
  return file != nullptr && file->opcode() == OpString ? Name(*file, 0) : "";
}

SourceLocation SourceMap::Locate(uint32_t id) const {
  const auto [position, function, line] = origins_[id];
  SourceLocation location;
  for (const Instruction* annotation : module_.annotations(function)) {
    if (annotation->opcode() == OpName) location.function = Name(*annotation, 1);
  }
  if (line == nullptr) return location;
  if (line->opcode() == OpLine) {
    location.file = FileName(WordOf(*line, 0));
    location.line = WordOf(*line, 1);
    location.column = WordOf(*line, 2);
  } else {
    // Set, number, source, first and last line, first and last column.
    location.file = FileName(WordOrZero(*line, 2));
    location.line = module_.ConstantValue(WordOrZero(*line, 3)).value_or(0);
    location.column = module_.ConstantValue(WordOrZero(*line, 5)).value_or(0);
  }
  return location;
}

}  // namespace spirv_fix_f64
