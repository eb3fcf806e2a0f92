// How vectors and matrices of doubles lie in memory that the host or another stage sees. Those of
// 64-bit integers lie in the same way.
//
// A double and its two words have one size and alignment, so only these types need thought. There
// is no vector of six or eight words, an array cannot have a stride of 8 under std140, and only a
// real matrix can be row-major. So each gets a memory type of its own, with the same bytes at the
// same offsets, and is loaded and stored double by double.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "passes/emulate/emulated_module.h"

namespace spirv_fix_f64::emulate {

enum class Layout {
  // Only the shader sees it, so it holds values as they are.
  kPrivate,
  // Explicit offsets and strides.
  kBuffer,
  // The same, but arrays and structs may be padded to 16 bytes. Read-only.
  kUniformBlock,
  // Locations of four words each.
  kStageInterface,
  // The same, without structs.
  kVertexInput,
};

// The memory type of a type that holds vectors of doubles. A null Form stands for any other type,
// which lies in memory as it is.
struct Form {
  enum class Kind {
    kStruct,
    // An array, a column-major matrix, or a vector as an array of doubles.
    kArray,
    // A row-major matrix: an array of its rows.
    kRows,
    // A vector as consecutive members of the enclosing struct. It has no type of its own.
    kMembers,
    // A vector with two doubles in each location.
    kLocations,
    // Vectors of two locations each, as one array of locations. Metal has no arrays of arrays here.
    kLocationPairs,
  };

  // A member, or the element.
  struct Part {
    const Form* form = nullptr;
    // Its index in the memory struct. An element has one if it is wrapped in a struct.
    std::optional<uint32_t> member;
  };

  Kind kind;
  uint32_t type = 0;
  std::vector<Part> parts;
  // Of kMembers and kLocations.
  uint32_t components = 0;
};

class Layouts {
 public:
  explicit Layouts(EmulatedModule& module);

  // What a pointer of this storage class points to, unless its variable says otherwise.
  const Form* DefaultForm(spv::StorageClass storage, uint32_t type);
  // The same for an untyped pointer, which has only the type that an instruction gives it.
  const Form* UntypedForm(spv::StorageClass storage, uint32_t type);
  const Form* FormOf(uint32_t type, Layout layout) { return FormOf(type, layout, {}); }

 private:
  // Set by the struct member that holds the matrix.
  struct MatrixLayout {
    uint32_t stride = 0;
    bool row_major = false;
  };

  const Form* FormOf(uint32_t type, Layout layout, MatrixLayout matrix);
  const Form* Vector(uint32_t components, Layout layout);
  Form Matrix(const Type& type, Layout layout, MatrixLayout matrix);
  // A runtime array if `length` is 0.
  Form Array(const Form* element, uint32_t length, uint32_t stride, Layout layout);
  Form Struct(uint32_t type, Layout layout);
  void CopyAnnotations(uint32_t type, const Form& form);

  EmulatedModule& module_;
  bool workgroup_has_layout_ = false;
  std::map<std::tuple<uint32_t, Layout, uint32_t, bool>, Form> forms_;
  std::map<std::pair<uint32_t, Layout>, Form> vectors_;
};

}  // namespace spirv_fix_f64::emulate
