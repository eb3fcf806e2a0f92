// Finds or adds the types, constants and import that emitted code refers to.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <vector>

namespace spvtools::opt {
class Instruction;
class IRContext;
}  // namespace spvtools::opt

namespace spirv_fix_f64 {

// Signed and unsigned words share one SPIR-V type; the opcode carries the sign.
enum class Scalar { kBool, kWord, kInt, kFloat, kDouble };

class Declarations {
 public:
  explicit Declarations(spvtools::opt::IRContext& context);

  uint32_t Type(Scalar scalar);
  // For the few instructions that need their operands typed as signed.
  uint32_t SignedType();
  uint32_t VectorType(Scalar scalar, uint32_t size);
  // One member stands for itself; several make a struct of our own, which has no layout.
  uint32_t BundleType(std::span<const Scalar> members);
  uint32_t FunctionType(uint32_t result, std::span<const Scalar> parameters);
  uint32_t Constant(Scalar scalar, uint64_t bits);
  uint32_t GlslImport();

  // Once the id bound is reached this keeps returning one id, and the pass must fail.
  uint32_t NewId();
  bool ran_out_of_ids() const { return ran_out_of_ids_; }

  const std::vector<spvtools::opt::Instruction*>& added() const { return added_; }

 private:
  uint32_t Declare(spv::Op opcode, uint32_t type, const std::vector<uint32_t>& operands);

  spvtools::opt::IRContext& context_;
  // Keyed by opcode, result type and operand words.
  std::map<std::vector<uint32_t>, uint32_t> ids_;
  std::vector<spvtools::opt::Instruction*> added_;
  uint32_t scalar_types_[5] = {};
  uint32_t glsl_import_ = 0;
  bool ran_out_of_ids_ = false;
};

}  // namespace spirv_fix_f64
