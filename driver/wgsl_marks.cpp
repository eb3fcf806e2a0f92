// Replaces
//   %mark   = OpFunctionCall %double %hypot_takes_f64
//   %first  = OpFAdd %double %mark %x
//   %result = OpFAdd %double %first %y
// with
//   %first  = OpCopyObject %double %x
//   %result = OpExtInst %double %opencl hypot %first %y
// Where a scalar meets a vector, an OpCompositeConstruct stands between two of these.
#include "driver/wgsl_marks.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <unordered_map>

#include "ir/loaded_module.h"
#include "ir/unused.h"
#include "passes/recognise/literals.h"
#include "passes/recognise/opencl.h"
#include "source/util/string_utils.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// Any word would do whose exponent makes the low word count in ones.
constexpr uint32_t kHighWord = 0x4337'5A1D;

// By id.
using Functions = std::unordered_map<uint32_t, MathFunction>;

std::optional<MathFunction> Find(const Functions& functions, uint32_t id) {
  const auto found = functions.find(id);
  return found == functions.end() ? std::nullopt : std::optional(found->second);
}

Functions FindMarkConstants(const Module& module) {
  Functions marks;
  for (const Instruction* global : module.globals()) {
    const std::optional<double> value = UniformValue(module, global->result_id());
    if (!value || std::bit_cast<uint64_t>(*value) >> 32 != kHighWord) continue;
    for (const CatalogueRow& row : kCatalogue) {
      if (*value == WgslMarkOf(row.function)) marks.emplace(global->result_id(), row.function);
    }
  }
  return marks;
}

class Restorer {
 public:
  explicit Restorer(Module& module) : module_(module), marks_(FindMarkConstants(module)) {}

  void Run() {
    for (Function& function : module_.functions()) NoteIfMark(function);
    for (Instruction* instruction : module_.instructions()) Visit(*instruction);
    RemoveUnused(module_,
                 [&](const Instruction& part) { return marks_.contains(part.result_id()); });
  }

 private:
  // One with a sum is the programmer's, into which an optimizer has inlined a mark.
  void NoteIfMark(Function& function) {
    std::optional<MathFunction> meant;
    const bool has_no_sum = function.WhileEachInst([&](const Instruction* instruction) {
      if (instruction->opcode() == OpFSub) meant = Find(marks_, WordOf(*instruction, 0));
      return instruction->opcode() != OpFAdd;
    });
    if (meant && has_no_sum) marks_.emplace(function.result_id(), *meant);
  }

  void Visit(Instruction& instruction) {
    const spv::Op opcode = instruction.opcode();
    if (opcode != OpFAdd && opcode != OpFunctionCall && opcode != OpCompositeConstruct) return;
    if (instruction.NumInOperands() == 0) return;
    const uint32_t id = instruction.result_id();
    const uint32_t first = WordOf(instruction, 0);
    if (const auto function = Find(marks_, first)) {
      if (opcode != OpFAdd) {
        marks_.emplace(id, *function);
      } else if (RowOf(*function).arity == 1) {
        TurnIntoCall(instruction, *function, {WordOf(instruction, 1)});
      } else {
        TurnIntoCopy(instruction, WordOf(instruction, 1));
        first_operands_.emplace(id, *function);
      }
    } else if (const auto unfinished = Find(first_operands_, first)) {
      if (opcode == OpFAdd) {
        TurnIntoCall(instruction, *unfinished, OperandsOf(instruction));
      } else {
        first_operands_.emplace(id, *unfinished);
      }
    }
  }

  void TurnIntoCall(Instruction& sum, MathFunction function, Ids operands) {
    if (import_ == 0) {
      import_ = module_.NewId();
      const auto name = spvtools::utils::MakeVector(std::string(kOpenClSet));
      module_.functions().AddExtInstImport(
          module_.Make(OpExtInstImport, 0, import_, {{SPV_OPERAND_TYPE_LITERAL_STRING, name}}));
    }
    const OpenClSpelling spelling = OpenClSpellingOf(function);
    if (spelling.code != 0) operands.push_back(module_.WordConstant(spelling.code));
    operands.insert(operands.begin(), {import_, spelling.number});
    sum.SetOpcode(OpExtInst);
    sum.SetInOperands(TypedOperands(OpExtInst, operands));
  }

  Module& module_;
  // The constants, the functions that have them, their calls, and vectors of those.
  Functions marks_;
  Functions first_operands_;
  uint32_t import_ = 0;
};

}  // namespace

double WgslMarkOf(MathFunction function) {
  const OpenClSpelling spelling = OpenClSpellingOf(function);
  return std::bit_cast<double>(uint64_t{kHighWord} << 32 | spelling.code << 16 | spelling.number);
}

bool MayHaveWgslMarks(Words module) { return std::ranges::find(module, kHighWord) != module.end(); }

std::vector<uint32_t> WithWgslCalls(Words module) {
  LoadedModule loaded(module);
  Module editor(loaded.context());
  Restorer(editor).Run();
  return loaded.Write();
}

}  // namespace spirv_fix_f64
