#include "passes/recognise/calls.h"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <unordered_map>

#include "passes/recognise/expansions.h"
#include "passes/recognise/float_constants.h"
#include "passes/recognise/narrowed_values.h"
#include "passes/recognise/not_equal.h"
#include "passes/recognise/opencl.h"
#include "passes/recognise/restricted.h"
#include "passes/recognise/unreliable.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

constexpr Unsupported kOfUnknownType = {
    "its type may hold doubles, and is no scalar or vector; apply it to each component"};

bool IsDoubles(const Type& type) { return type.is_double() && !type.is_matrix(); }

// Only a narrower number among its operands shows that it has no doubles.
bool MayHideDoubles(const Module& module, const Type& type) {
  return type.is_opaque && module.Has(spv::Capability::Float64) &&
         (type.holds_doubles || !module.type(type.element).is_float);
}

std::optional<CallSite> RecogniseIllegal(const Module& module, const Instruction& instruction) {
  const Restricted* restricted =
      FindRestricted(instruction.opcode(), module.GlslNumber(instruction));
  if (restricted == nullptr) return std::nullopt;
  CallSite call;
  call.function = restricted->function;
  call.operands = OperandsOf(instruction);
  call.name = restricted->name;
  if (call.operands.empty()) return std::nullopt;

  if (std::holds_alternative<BitFunction>(call.function)) {
    const bool is_core = instruction.opcode() != OpExtInst;
    if (is_core) call.legal_with = "maintenance9";
    // OpenCL allows the core ones on every width.
    if (is_core && module.Has(spv::Capability::Kernel)) return std::nullopt;
    const Type& base = module.TypeOf(call.operands[0]);
    return base.is_integer() && base.width == 64 ? std::optional(call) : std::nullopt;
  }
  const Type& type = module.type(instruction.type_id());
  if (MayHideDoubles(module, type)) {
    call.function = kOfUnknownType;
  } else if (!IsDoubles(type)) {
    return std::nullopt;
  }
  return call;
}

// What compilers and float literals cost, by the instruction that gives the result.
std::unordered_map<const Instruction*, std::vector<CallSite>> FindLostDigits(const Module& module) {
  const Producer producer = ProducerOf(module);
  const std::vector<Expansion> expansions = FindExpansions(module, producer);
  std::unordered_map<const Instruction*, std::vector<CallSite>> calls;
  const auto add = [&](const CallSite& call) { calls[call.result].push_back(call); };
  for (const Expansion& expansion : expansions) add(expansion.call);
  std::ranges::for_each(FindNarrowedValues(module, producer).calls, add);
  std::ranges::for_each(FindOrderedNotEquals(module, producer), add);
  std::ranges::for_each(FindFloatConstants(module, expansions), add);
  return calls;
}

bool FitsBitFunction(const Module& module, const CallSite& call, BitFunction function) {
  using enum BitFunction;
  const Type& result = module.type(call.result->type_id());
  const bool gives_index = function == kCount || call.result->opcode() == OpExtInst;
  const size_t wide_operands = function == kInsert ? 2 : 1;
  size_t index = 0;
  return result.is_integer() && !result.is_matrix() && (gives_index || result.width == 64) &&
         std::ranges::all_of(call.operands, [&](uint32_t operand) {
           const Type& type = module.TypeOf(operand);
           if (index++ >= wide_operands) return type.is_integer() && type.is_scalar();
           return type.is_integer() && type.width == 64 && !type.is_matrix() &&
                  type.is_vector() == result.is_vector() && type.rows == result.rows;
         });
}

bool FitsMathFunction(const Module& module, const CallSite& call, MathFunction function) {
  return call.operands.size() == RowOf(function).arity &&
         std::ranges::all_of(call.operands, [&](uint32_t operand) {
           return module.TypeIdOf(operand) == call.result->type_id();
         });
}

}  // namespace

CallSite Note(Reason reason, std::string_view name, Instruction& result, BasicBlock& block) {
  CallSite call;
  call.function = Unsupported{"it is no call of a function"};
  call.reason = reason;
  call.result = &result;
  call.block = &block;
  call.name = name;
  return call;
}

std::vector<CallSite> FindCalls(const Module& module) {
  const auto lost_digits = FindLostDigits(module);
  std::vector<CallSite> unreliable = FindUnreliableCalls(module);
  auto next_unreliable = unreliable.begin();
  const bool has_opencl = !FindOpenClImports(module).empty();
  std::vector<CallSite> calls;
  for (Function& function : module.functions()) {
    for (BasicBlock& block : function) {
      for (Instruction& instruction : block) {
        if (const auto found = lost_digits.find(&instruction); found != lost_digits.end()) {
          calls.insert(calls.end(), found->second.begin(), found->second.end());
        }
        while (next_unreliable != unreliable.end() && next_unreliable->result == &instruction) {
          calls.push_back(std::move(*next_unreliable++));
        }
        std::optional<CallSite> call = RecogniseIllegal(module, instruction);
        if (!call && has_opencl) call = RecogniseOpenCl(module, instruction);
        if (!call) continue;
        call->result = &instruction;
        call->block = &block;
        calls.push_back(std::move(*call));
      }
    }
  }
  return calls;
}

bool CanBeInCall(spv::Op opcode, uint32_t glsl_number, bool has_doubles) {
  const Restricted* restricted = FindRestricted(opcode, glsl_number);
  if (!has_doubles)
    return restricted != nullptr && std::holds_alternative<BitFunction>(restricted->function);
  return restricted != nullptr || CanBeUnreliable(opcode, glsl_number);
}

void RequireComputable(const Module& module, const CallSite& call) {
  std::string_view why = "its operands do not match its result type";
  if (const auto* math = std::get_if<MathFunction>(&call.function)) {
    if (FitsMathFunction(module, call, *math)) return;
  } else if (const auto* bits = std::get_if<BitFunction>(&call.function)) {
    if (FitsBitFunction(module, call, *bits)) return;
  } else {
    why = std::get<Unsupported>(call.function).why;
  }
  throw std::runtime_error("cannot fix the 64-bit " + std::string(call.name) + " (%" +
                           std::to_string(call.result->result_id()) + "): " + std::string(why));
}

}  // namespace spirv_fix_f64
