// Which compiler made a module. The same formula is an expansion from one, and the programmer's own
// from another.
#pragma once

#include "ir/module.h"

namespace spirv_fix_f64 {

enum class Producer { kOther, kCubeCl, kDxc, kGlslangHlsl, kNaga, kRustGpu, kSlang };

Producer ProducerOf(const Module& module);

inline bool IsHlsl(Producer producer) {
  return producer == Producer::kDxc || producer == Producer::kGlslangHlsl;
}

}  // namespace spirv_fix_f64
