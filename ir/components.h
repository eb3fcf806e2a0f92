// Applies scalar code to each component, so that no algorithm knows of vectors.
#pragma once

#include <cstdint>
#include <functional>

#include "ir/module.h"

namespace spirv_fix_f64 {

// A scalar stands for all components, and the components of a constant are constants.
uint32_t Component(uint32_t value, uint32_t index);

// Takes a component of each operand, and gives one of the result.
using ScalarCode = std::function<uint32_t(const Ids& components)>;

// Emits a scalar or vector of `type`. A long vector goes through a loop in a shared
// function, and sites with one `code_key` and the same types share that.
uint32_t EmitForEachComponent(uint32_t type, const Ids& operands, const Ids& code_key,
                              const ScalarCode& code);

}  // namespace spirv_fix_f64
