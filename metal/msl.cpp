#include "metal/msl.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <spirv_msl.hpp>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "metal/coherence.h"
#include "metal/completeness.h"
#include "metal/interface.h"
#include "metal/names.h"
#include "metal/prepare.h"

namespace spirv_fix_f64 {
namespace {

using spirv_cross::CompilerMSL;
using spirv_cross::SPIRConstant;
using spirv_cross::SPIRFunction;
using spirv_cross::SPIRType;
using spirv_cross::SPIRVariable;

constexpr std::string_view kVersions[] = {"1.2", "2.0", "2.1", "2.2", "2.3",
                                          "2.4", "3.0", "3.1", "3.2", "4.0"};

constexpr uint32_t kFunctionConstantCount = 65536;

constexpr spirv_cross::Types kAtProgramScope[] = {
    spirv_cross::TypeType, spirv_cross::TypeFunction, spirv_cross::TypeConstant,
    spirv_cross::TypeConstantOp, spirv_cross::TypeUndef};

constexpr std::pair<uint32_t, std::string_view> kFenceFlags[] = {
    // A tessellation control stage has its outputs in a buffer.
    {uint32_t{spv::MemorySemanticsUniformMemoryMask} |
         spv::MemorySemanticsCrossWorkgroupMemoryMask | spv::MemorySemanticsOutputMemoryMask,
     "mem_device"},
    {spv::MemorySemanticsWorkgroupMemoryMask, "mem_threadgroup"},
    {spv::MemorySemanticsImageMemoryMask, "mem_texture"}};

// SPIRV-Cross wraps mulhi in an optnone function, because it has crashed Apple's compiler. These
// can be optimized, and do without mulhi.
constexpr std::string_view kMultiplyWide = R"(template<typename T>
static inline T spvMultiplyWide(uint a, uint b)
{
    ulong product = ulong(a) * ulong(b);
    return T{ uint(product), uint(product >> 32) };
}
)";
constexpr std::string_view kMultiplyWideWithoutUlong = R"(template<typename T>
static inline T spvMultiplyWide(uint a, uint b)
{
    uint first = (a >> 16) * (b & 0xFFFFu) + (((a & 0xFFFFu) * (b & 0xFFFFu)) >> 16);
    uint second = (a & 0xFFFFu) * (b >> 16) + (first & 0xFFFFu);
    return T{ a * b, (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16) };
}
)";
// SPIRV-Cross spends three statements on each of these, which emulated code is full of.
constexpr std::string_view kCarries = R"(template<typename T>
static inline T spvAddCarry(uint a, uint b)
{
    return T{ a + b, uint(a + b < a) };
}

template<typename T>
static inline T spvSubtractBorrow(uint a, uint b)
{
    return T{ a - b, uint(a < b) };
}
)";

const char* WideHelper(uint32_t opcode) {
  switch (opcode) {
    case spv::OpUMulExtended:
      return "spvMultiplyWide";
    case spv::OpIAddCarry:
      return "spvAddCarry";
    case spv::OpISubBorrow:
      return "spvSubtractBorrow";
    default:
      return nullptr;
  }
}

CompilerMSL::Options ToCompilerOptions(const MslOptions& options) {
  const std::string_view version = options.version.empty() ? kDefaultMslVersion : options.version;
  if (std::ranges::find(kVersions, version) == std::end(kVersions)) {
    std::string message = "unknown MSL version '" + options.version + "'; choose one of";
    for (const std::string_view known : kVersions) message.append(" ").append(known);
    throw std::runtime_error(message);
  }
  CompilerMSL::Options result;
  result.set_msl_version(version[0] - '0', version[2] - '0');
  result.platform = options.ios ? CompilerMSL::Options::iOS : CompilerMSL::Options::macOS;
  // The last index, which leaves the most room. It is free, as we ask for no texture swizzles.
  result.buffer_size_buffer_index = result.swizzle_buffer_index;
  return result;
}

bool HasFences(const CompilerMSL::Options& options) { return options.supports_msl_version(3, 2); }

// These say only that SPIRV-Cross lost its way.
bool NamesNoCause(const spirv_cross::CompilerError& error) {
  constexpr std::string_view kMessages[] = {
      "nullptr",
      "Bad cast",
      "Cannot resolve expression type.",
      "Currently no block to insert opcode.",
      "Unknown storage class used for copying arrays.",
      "Combined image samplers have no default expression representation."};
  return std::ranges::count(kMessages, std::string_view(error.what())) != 0;
}

class Compiler : public CompilerMSL {
 public:
  explicit Compiler(std::vector<uint32_t> module) : CompilerMSL(std::move(module)) {
    // It then notes what the GLSL that it falls back on would need. The source stays the same.
    backend.supports_extensions = true;
    MakeNamesSafe();
    KeepNamesApart();
    KeepTablesAtProgramScope();
    MoveConstantsIntoRange();
    // SPIRV-Cross takes structs of one name and shape for one type, whatever their layouts.
    ir.for_each_typed_id<SPIRType>([](uint32_t, SPIRType& type) { type.type_alias = 0; });
    // Metal indices are handed out in this order.
    std::ranges::sort(ir.ids_for_type[spirv_cross::TypeVariable], {},
                      [&](uint32_t id) { return BindingOrder(*this, id); });
  }

  const MovedConstants& moved_constants() const { return moved_constants_; }

  std::string Translate() {
    std::string source;
    try {
      source = compile();
    } catch (const spirv_cross::CompilerError& error) {
      CheckWritten(buffer.str());
      if (!NamesNoCause(error)) throw;
      if (skipped_) opcode_ = skipped_;
      throw std::runtime_error(
          "SPIRV-Cross cannot translate " +
          (opcode_ ? "a use of " + NameOfOpcode(*opcode_) + " in function " +
                         to_name(current_function->self)
                   : "the entry point's inputs, outputs or resources; give them simpler types"));
    }
    CheckWritten(source);
    CheckStage(*this, source);
    return source;
  }

 private:
  void CheckWritten(const std::string& source) const {
    for (const std::string& extension : get_required_extensions()) CheckExtension(extension);
    CheckComplete(source);
  }

  NameScope ScopeOf(uint32_t id) const {
    const bool is_at_program_scope =
        std::ranges::count(kAtProgramScope, ir.ids[id].get_type()) != 0;
    return is_at_program_scope ? NameScope::kProgram : NameScope::kVariable;
  }

  void MakeNamesSafe() {
    std::string& entry = get_entry_point().name;
    entry = MetalIdentifier(entry, NameScope::kEntryPoint);
    if (entry.empty()) entry = "main";
    const std::string suffixed_entry = entry + "0";
    for (auto& [id, meta] : ir.meta) {
      std::string& name = meta.decoration.alias;
      name = MetalIdentifier(name, ScopeOf(id));
      // SPIRV-Cross keeps all names apart but the entry point's, to which it may add a 0.
      if (name == entry || name == suffixed_entry) {
        name = MetalIdentifier(name.append("_other"), ScopeOf(id));
      }
      for (auto& member : meta.members) {
        member.alias = MetalIdentifier(member.alias, NameScope::kMember);
      }
    }
  }

  // SPIRV-Cross renames what clashes when it declares it. But by then it may have named a struct in
  // a pointer, or an input or output in the code that copies its parts. It also keeps overloads
  // whose types differ only in SPIR-V.
  void KeepNamesApart() {
    std::map<std::pair<NameScope, std::string>, uint32_t> owners;
    for (uint32_t id = 0; id < ir.ids.size(); ++id) {
      if (ScopeOf(id) == NameScope::kProgram || IsStageVariable(id))
        owners.emplace(std::pair(ScopeOf(id), get_name(id)), id);
    }
    for (auto& [id, meta] : ir.meta) {
      std::string& name = meta.decoration.alias;
      if (name.empty() || name.starts_with("gl_")) continue;
      const auto owner = owners.find({ScopeOf(id), name});
      if (owner == owners.end() || owner->second == uint32_t{id}) continue;
      name = MetalIdentifier(spirv_cross::join(name, "_", uint32_t{id}), ScopeOf(id));
    }
  }

  bool IsStageVariable(uint32_t id) const {
    const auto* variable = maybe_get<SPIRVariable>(id);
    return variable != nullptr && (variable->storage == spv::StorageClassInput ||
                                   variable->storage == spv::StorageClassOutput);
  }

  // In a module with one function, SPIRV-Cross moves constant arrays of structs into it, along with
  // those of matrices. Only the latter need that, as their constructors keep a library from
  // linking.
  void KeepTablesAtProgramScope() {
    bool has_matrices = false;
    ir.for_each_typed_id<SPIRConstant>([&](uint32_t, const SPIRConstant& constant) {
      has_matrices |= is_matrix(get<SPIRType>(constant.constant_type));
    });
    if (has_matrices) return;
    const SPIRFunction entry = get<SPIRFunction>(ir.default_entry_point);
    set<SPIRFunction>(ir.increase_bound_by(1), entry.return_type, entry.function_type);
  }

  // Indices are handed out from the top, far from those that programs use.
  void MoveConstantsIntoRange() {
    const auto constants = get_specialization_constants();
    std::set<uint32_t> taken;
    for (const auto& constant : constants) taken.insert(constant.constant_id);
    std::map<uint32_t, uint32_t> indices;
    uint32_t next = kFunctionConstantCount;
    for (const auto& [id, number] : constants) {
      // One that sizes an array is a macro, which may have any number.
      if (number < kFunctionConstantCount || get_constant(id).is_used_as_array_length) continue;
      while (!indices.contains(number)) {
        if (next == 0) throw std::runtime_error("Metal has only 65536 function constants");
        if (!taken.contains(--next)) indices[number] = next;
      }
      moved_constants_[indices[number]] = number;
      set_decoration(id, spv::DecorationSpecId, indices[number]);
    }
  }

  void emit_header() override {
    CompilerMSL::emit_header();
    // emit_instruction() asks for it again if a form of the instruction still needs it.
    if (!needs_mulhi_) spv_function_implementations.erase(SPVFuncImplMulExtended);
    if (!needs_wide_helpers_) return;
    statement(std::string(msl_options.supports_msl_version(2, 2) ? kMultiplyWide
                                                                 : kMultiplyWideWithoutUlong));
    statement(std::string(kCarries));
  }

  void emit_instruction(const spirv_cross::Instruction& instruction) override {
    opcode_ = instruction.op;
    // SPIRV-Cross would skip a control barrier that follows a memory barrier, however weak that is.
    previous_instruction_opcode = spv::OpNop;
    Emit(instruction);
    if (!skipped_ && LacksItsValue(instruction)) skipped_ = opcode_;
    opcode_.reset();
  }

  bool LacksItsValue(const spirv_cross::Instruction& instruction) {
    uint32_t type = 0;
    uint32_t result = 0;
    return instruction_to_result_type(type, result, spv::Op(instruction.op), stream(instruction),
                                      instruction.length) &&
           get<SPIRType>(type).basetype != SPIRType::Void && ir.ids[result].empty();
  }

  void EmitFence(uint32_t scope, uint32_t semantics) {
    std::string flags;
    for (const auto& [mask, flag] : kFenceFlags) {
      if ((semantics & mask) == 0) continue;
      flags.append(flags.empty() ? "mem_flags::" : " | mem_flags::").append(flag);
    }
    if (flags.empty()) return;
    statement("atomic_thread_fence(", flags, ", memory_order_seq_cst, thread_scope_",
              scope == spv::ScopeSubgroup    ? "simdgroup"
              : scope == spv::ScopeWorkgroup ? "threadgroup"
                                             : "device",
              ");");
    // No load that SPIRV-Cross has put off may pass the fence.
    flush_control_dependent_expressions(current_emitting_block->self);
    flush_all_active_variables();
  }

  // SPIRV-Cross would cast what a reference refers to, and take a pointer to a vector, such as an
  // emulated double, for a vector. It also makes a parameter const that is written only through the
  // cast.
  void EmitPointerCast(uint32_t type, uint32_t result, uint32_t operand) {
    using spirv_cross::join;
    const SPIRType& from = expression_type(operand);
    const SPIRType& to = get<SPIRType>(type);
    const std::string name = type_to_glsl(to, result);
    std::string cast;
    if (!from.pointer) {
      cast = join("reinterpret_cast<", name, ">(", from.vecsize == 2 ? "as_type<ulong>(" : "ulong(",
                  to_unpacked_expression(operand), "))");
    } else if (to.pointer) {
      cast = join("((", name, ")(", to_pointer_expression(operand), "))");
    } else {
      cast = join(to.vecsize == 2 ? join("as_type<", name, ">") : name, "(reinterpret_cast<ulong>(",
                  to_pointer_expression(operand), "))");
    }
    emit_op(type, result, cast, should_forward(operand));
    inherit_expression_dependencies(result, operand);
  }

  // SPIRV-Cross writes a load where its value is used, unless it sees a store to the same variable
  // on the way. It cannot see which variable a computed pointer reaches.
  bool MayMissAStore(uint32_t pointer) {
    constexpr spv::StorageClass kShared[] = {spv::StorageClassPhysicalStorageBuffer,
                                             spv::StorageClassStorageBuffer,
                                             spv::StorageClassWorkgroup};
    const spv::StorageClass storage = expression_type(pointer).storage;
    const SPIRVariable* variable = maybe_get_backing_variable(pointer);
    return std::ranges::count(kShared, storage) != 0 &&
           (variable == nullptr || variable->storage != storage);
  }

  void KeepInTemporaries(spv::Op opcode, const uint32_t* operands, uint32_t count) {
    const bool is_load = opcode == spv::OpLoad;
    // Put off, a pointer would be taken for the access chain or variable that it came from.
    if (((is_load || opcode == spv::OpFunctionCall) && is_pointer(get<SPIRType>(operands[0]))) ||
        (is_load && MayMissAStore(operands[2]))) {
      forced_temporaries.insert(operands[1]);
    }
    // To name the size of one of several buffers, it makes each dot in the index an underscore.
    if ((opcode == spv::OpAccessChain || opcode == spv::OpInBoundsAccessChain) && count == 4 &&
        buffer_requires_array_length(operands[2]) && !forced_temporaries.contains(operands[3]) &&
        is_array(get_pointee_type(expression_type(operands[2])))) {
      force_temporary_and_recompile(operands[3]);
    }
  }

  void Emit(const spirv_cross::Instruction& instruction) {
    const uint32_t* operands = stream(instruction);
    if (instruction.op == spv::OpMemoryBarrier && HasFences(msl_options)) {
      return EmitFence(evaluate_constant_u32(operands[0]), evaluate_constant_u32(operands[1]));
    }
    KeepInTemporaries(spv::Op(instruction.op), operands, instruction.length);
    if (instruction.op == spv::OpImageTexelPointer)
      CheckImageAtomic(*this, expression_type(operands[2]));
    if (instruction.op == spv::OpConvertPtrToU || instruction.op == spv::OpConvertUToPtr ||
        (instruction.op == spv::OpBitcast &&
         (get<SPIRType>(operands[0]).pointer || expression_type(operands[2]).pointer))) {
      return EmitPointerCast(operands[0], operands[1], operands[2]);
    }
    if (const char* helper = WideHelper(instruction.op);
        helper != nullptr && IsWord(expression_type(operands[2]))) {
      if (!std::exchange(needs_wide_helpers_, true)) force_recompile();
      const std::string function =
          spirv_cross::join(helper, "<", type_to_glsl(get<SPIRType>(operands[0])), ">");
      return emit_binary_func_op(operands[0], operands[1], operands[2], operands[3],
                                 function.c_str());
    }
    if (instruction.op == spv::OpUMulExtended || instruction.op == spv::OpSMulExtended) {
      needs_mulhi_ = true;
      add_spv_func_and_recompile(SPVFuncImplMulExtended);
    }
    CompilerMSL::emit_instruction(instruction);
  }

  bool IsWord(const SPIRType& type) const {
    return type.basetype == SPIRType::UInt && is_scalar(type);
  }

  MovedConstants moved_constants_;
  // Of the instruction that is being written.
  std::optional<uint32_t> opcode_;
  // Of the first that gave no value. A pass that will be repeated leaves no comment for it, and
  // fails at the value's first use.
  std::optional<uint32_t> skipped_;
  bool needs_wide_helpers_ = false;
  bool needs_mulhi_ = false;
};

Compiler Parse(PreparedModule& prepared) {
  try {
    return Compiler(std::move(prepared.words));
  } catch (const spirv_cross::CompilerError& error) {
    if (!NamesNoCause(error) || prepared.unusual_types.empty()) throw;
    throw std::runtime_error("SPIRV-Cross cannot translate " + prepared.unusual_types);
  }
}

}  // namespace

bool HasInt64(const MslOptions& options) {
  return ToCompilerOptions(options).supports_msl_version(2, 2);
}

std::string CrossCompileToMsl(const FixResult& emulated, const MslOptions& options) {
  try {
    const CompilerMSL::Options compiler_options = ToCompilerOptions(options);
    PreparedModule prepared =
        PrepareForMsl(emulated.words, options.entry, HasFences(compiler_options));
    Compiler compiler = Parse(prepared);
    if (std::ranges::count(compiler.get_declared_capabilities(), spv::CapabilityFloat64) != 0) {
      throw std::runtime_error("the module still has doubles, which Metal lacks");
    }
    compiler.set_msl_options(compiler_options);
    if (prepared.has_short_arrays) {
      compiler.add_header_line(R"(#pragma clang diagnostic ignored "-Warray-bounds")");
    }
    std::string source = compiler.Translate();
    if (prepared.needs_coherent_buffers) source = MakeBuffersCoherent(source);
    return DescribeInterface(compiler, source, emulated.split_constants,
                             compiler.moved_constants()) +
           source;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string("cannot write Metal source: ") + error.what());
  }
}

}  // namespace spirv_fix_f64
