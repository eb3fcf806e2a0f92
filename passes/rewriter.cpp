#include "passes/rewriter.h"

#include <bit>
#include <stdexcept>

#include "passes/recognise/restricted.h"

namespace spirv_fix_f64 {

using enum spv::Op;

uint32_t Rewriter::Add(spv::Op opcode, uint32_t type, const Operands& operands, uint32_t id) {
  if (id == 0 && type != 0) id = module_.NewId();
  place_.InsertBefore(module_.Make(opcode, type, id, operands))->UpdateDebugInfoFrom(&model_);
  if (opcode != model_.opcode() || id == 0) return id;
  using enum spv::Decoration;
  if (module_.FindDecoration(model_.result_id(), NoContraction) != nullptr) {
    module_.Decorate(id, NoContraction);
  }
  if (module_.FindDecoration(model_.result_id(), FPFastMathMode) != nullptr) {
    module_.Decorate(id, FPFastMathMode,
                     module_.DecorationValue(model_.result_id(), FPFastMathMode));
  }
  return id;
}

uint32_t Rewriter::Call(MathFunction function, uint32_t x, uint32_t y) {
  Ids operands = {module_.GlslImport(), GlslNumberOf(function), x};
  if (RowOf(function).arity == 2) operands.push_back(y);
  return Add(OpExtInst, module_.TypeIdOf(x), operands);
}

uint32_t Rewriter::Times(uint32_t value, double factor) {
  const uint32_t type = module_.TypeIdOf(value);
  if (factor == 1) return value;
  if (factor == -1) return Add(OpFNegate, type, Ids{value});
  return Add(module_.type(type).is_vector() ? OpVectorTimesScalar : OpFMul, type,
             Ids{value, module_.Constant(Scalar::kDouble, std::bit_cast<uint64_t>(factor))});
}

uint32_t Rewriter::Splat(uint32_t type, double value) {
  const uint32_t scalar = module_.Constant(Scalar::kDouble, std::bit_cast<uint64_t>(value));
  const Type& shape = module_.type(type);
  if (!shape.is_vector()) return scalar;
  if (shape.rows == 0) throw std::runtime_error("a vector's length must not be specializable here");
  return module_.DeclareOnce(OpConstantComposite, type, Ids(shape.rows, scalar));
}

}  // namespace spirv_fix_f64
