// Adds instructions that stand for the programmer's own, so that, unlike the Emitter's, they are
// neither shared nor kept from fusing.
#pragma once

#include <cstdint>

#include "ir/module.h"
#include "numerics/catalogue.h"

namespace spirv_fix_f64 {

class Rewriter {
 public:
  // New instructions go before `place`, and take the source line and the precision of `model`.
  Rewriter(Module& module, Instruction& place, const Instruction& model)
      : module_(module), place_(place), model_(model) {}

  // With a new id, unless one is given or `type` is 0.
  uint32_t Add(spv::Op opcode, uint32_t type, const Operands& operands, uint32_t id = 0);
  uint32_t Add(spv::Op opcode, uint32_t type, const Ids& operands) {
    return Add(opcode, type, TypedOperands(opcode, operands));
  }
  // An illegal instruction, which is still to be lowered.
  uint32_t Call(MathFunction function, uint32_t x, uint32_t y = 0);
  // These take a double or a vector of doubles.
  uint32_t Times(uint32_t value, double factor);
  uint32_t Splat(uint32_t type, double value);

 private:
  Module& module_;
  Instruction& place_;
  const Instruction& model_;
};

}  // namespace spirv_fix_f64
