// Takes SPIR-V values apart into traced scalars, and puts them together again.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/integers.h"
#include "passes/emulate/emulated_module.h"
#include "passes/emulate/expression.h"
#include "passes/emulate/number.h"

namespace spirv_fix_f64::emulate {

using U32 = TracedWord;
using U64 = TracedInteger;
using Flag = TracedBool;

// A module that could not be validated may have operands of any size. So an index past the end
// throws std::out_of_range, as does every other misfit here.
template <class T>
struct Checked : std::vector<T> {
  using std::vector<T>::vector;
  T& operator[](size_t index) { return this->at(index); }
  const T& operator[](size_t index) const { return this->at(index); }

  Checked Slice(size_t first, size_t count) const {
    Checked slice;
    for (size_t i = 0; i < count; ++i) slice.push_back(this->at(first + i));
    return slice;
  }
};

// The components of a scalar, vector or matrix, column by column.
using Doubles = Checked<F64>;
using Expressions = Checked<Expression>;

// A double is a vector of two words, low first, as in memory. A vector of doubles is an array of
// those, and a matrix an array of its columns. A 64-bit integer travels as the double with its
// bits.
class Values {
 public:
  explicit Values(EmulatedModule& module) : module_(module) {}

  Doubles Unpack(uint32_t id);
  uint32_t Pack(uint32_t type, const Doubles& components);
  // Lets later uses of `id` skip packing, and fold its constants.
  void Remember(uint32_t id, const Doubles& components) { known_[id] = components; }
  void Forget(const Ids& ids) {
    for (const uint32_t id : ids) known_.erase(id);
  }

  // An intermediate result is left out of the module, and becomes a part of the step that uses it.
  void FindIntermediates() { intermediates_ = emulate::FindIntermediates(module_); }
  bool IsIntermediate(uint32_t id) const { return intermediates_.contains(id); }
  void Defer(uint32_t id, Expressions components) { deferred_[id] = std::move(components); }
  Expressions ExpressionsOf(uint32_t id);

  // One double, which may already have the type that replaces it.
  F64 UnpackDouble(uint32_t id);
  uint32_t PackDouble(F64 value) { return PackScalar(module_.subject().scalar_type(), value); }

  // Of a scalar or vector that is not emulated.
  Checked<uint32_t> Components(uint32_t id);
  uint32_t Compose(uint32_t type, const Ids& components);

  // Integers of any width, extended to 64 bits or cut from them.
  Checked<U64> UnpackIntegers(uint32_t id, bool as_signed);
  uint32_t PackIntegers(uint32_t type, const Checked<U64>& components);
  // The low word of a scalar integer.
  U32 Index(uint32_t id);

 private:
  uint32_t PackScalar(uint32_t type, F64 value);

  EmulatedModule& module_;
  std::unordered_map<uint32_t, Doubles> known_;
  std::unordered_set<uint32_t> intermediates_;
  std::unordered_map<uint32_t, Expressions> deferred_;
};

Doubles Emit(const Expressions& components);

inline F64 AsDouble(U64 bits) { return {bits.high, bits.low}; }
inline U64 BitsOf(F64 x) { return {x.high, x.low}; }
Doubles AsDoubles(const Checked<U64>& bits);

// components[index], or any of them if the index is out of range.
F64 Choose(const Doubles& components, U32 index);

}  // namespace spirv_fix_f64::emulate
