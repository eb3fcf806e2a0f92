// Takes SPIR-V values apart into traced scalars, and puts them together again.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "numerics/softfloat/softfloat.h"
#include "passes/emit/traced.h"
#include "passes/emulate/module_editor.h"

namespace spirv_fix_f64::emulate {

using F64 = SoftDouble<Traced>;
using U32 = Value<Traced, uint32_t>;
using U64 = WordPair<U32>;
using Flag = Value<Traced, bool>;
// The components of a scalar, vector or matrix, column by column.
using Doubles = std::vector<F64>;

template <class V>
V ValueOf(uint32_t id) {
  return V::Wrap(V::Storage::FromId(id));
}

template <class T>
uint32_t IdOf(Value<Traced, T> value) {
  return value.storage().id();
}

// A double is a vector of two words, low first, as in memory. A vector of doubles is an array of
// those, and a matrix an array of its columns.
class Values {
 public:
  explicit Values(ModuleEditor& module) : module_(module) {}

  Doubles Unpack(uint32_t id);
  uint32_t Pack(uint32_t type, const Doubles& components);
  // Lets later uses of `id` skip packing, and fold its constants.
  void Remember(uint32_t id, const Doubles& components) { known_[id] = components; }

  // One double. These need no index entry, so they also serve what the emitter made.
  F64 UnpackDouble(uint32_t id);
  uint32_t PackDouble(F64 value);
  // The same for a vector of two words.
  F64 FromWordVector(uint32_t id);
  uint32_t ToWordVector(F64 value);

  // Of a scalar or vector that is not of doubles.
  Ids Components(uint32_t id);
  uint32_t Compose(uint32_t type, const Ids& components);

  // Integers of any width, extended to 64 bits or cut from them.
  std::vector<U64> UnpackIntegers(uint32_t id, bool as_signed);
  uint32_t PackIntegers(uint32_t type, const std::vector<U64>& components);
  // The low word of a scalar integer.
  U32 Index(uint32_t id);

 private:
  ModuleEditor& module_;
  std::unordered_map<uint32_t, Doubles> known_;
};

// components[index], or any of them if the index is out of range.
F64 Choose(const Doubles& components, U32 index);

}  // namespace spirv_fix_f64::emulate
