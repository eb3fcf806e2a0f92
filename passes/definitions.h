// Looks up ids and numeric types. Far cheaper than SPIRV-Tools' analyses, and safe on invalid
// modules, where any id may be missing or of the wrong kind.
#pragma once

#include <cstdint>
#include <vector>

namespace spvtools::opt {
class Instruction;
class IRContext;
}  // namespace spvtools::opt

namespace spirv_fix_f64 {

// A scalar or vector of numbers. Any other type has a width of 0.
struct Shape {
  bool is_float = false;
  uint32_t width = 0;
  uint32_t size = 0;
  uint32_t component_type = 0;

  bool operator==(const Shape&) const = default;
  bool IsFloat(uint32_t bits) const { return is_float && width == bits; }
  bool IsInteger() const { return !is_float && width != 0; }
};

// Holds the module as it was when this was made.
class Definitions {
 public:
  explicit Definitions(spvtools::opt::IRContext& context);

  const spvtools::opt::Instruction* Find(uint32_t id) const;
  Shape ShapeOfType(uint32_t type) const;
  Shape ShapeOf(uint32_t value) const;
  // The number of a GLSL.std.450 instruction, through any import of the set; else 0.
  uint32_t GlslNumber(const spvtools::opt::Instruction& instruction) const;

 private:
  std::vector<const spvtools::opt::Instruction*> by_id_;
  std::vector<bool> is_glsl_import_;
};

// The value operands of an instruction: for OpExtInst, those after the set and the number.
std::vector<uint32_t> OperandsOf(const spvtools::opt::Instruction& instruction);

}  // namespace spirv_fix_f64
