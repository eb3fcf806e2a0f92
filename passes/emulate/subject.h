// The 64-bit numbers that one run of emulation replaces with two words each. Doubles and integers
// lie in memory and move about alike, so only the rules that compute tell them apart.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>

#include "ir/module.h"

namespace spirv_fix_f64::emulate {

class Subject {
 public:
  enum class Kind { kDoubles, kIntegers };

  Subject(const Module& module, Kind kind);

  bool is_doubles() const { return kind_ == Kind::kDoubles; }
  // For messages: "doubles" and "a double".
  std::string plural() const { return is_doubles() ? "doubles" : "64-bit integers"; }
  std::string singular() const { return is_doubles() ? "a double" : "a 64-bit integer"; }

  // Whether it is a scalar, vector or matrix of these numbers.
  bool Is(const Type& type) const {
    return is_doubles() ? type.is_double() : type.is_integer() && type.width == 64;
  }
  // Whether a type of the input has them at any depth, but not behind a pointer.
  bool IsIn(uint32_t type) const { return holders_.contains(type); }
  bool HasVectorsIn(uint32_t type) const { return vector_holders_.contains(type); }

  // Signed and unsigned integers end as the same words, so either type stands for both. 0 if the
  // module has the capability alone.
  uint32_t scalar_type() const { return scalar_type_; }

 private:
  Kind kind_;
  uint32_t scalar_type_ = 0;
  std::unordered_set<uint32_t> holders_;
  std::unordered_set<uint32_t> vector_holders_;
};

}  // namespace spirv_fix_f64::emulate
