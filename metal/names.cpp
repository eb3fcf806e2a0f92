#include "metal/names.h"

#include <algorithm>
#include <spirv_cross_parsed_ir.hpp>
#include <string_view>

namespace spirv_fix_f64 {
namespace {

// Each list has a space on both sides of every word. SPIRV-Cross itself renames the keywords and
// functions of GLSL.
constexpr std::string_view kKeywords =
    " alignas alignof and and_eq auto bitand bitor catch char16_t char32_t compl constexpr"
    " const_cast decltype delete dynamic_cast explicit export friend mutable new noexcept not_eq"
    " nullptr operator or or_eq private protected register reinterpret_cast signed static_assert"
    " static_cast thread_local throw try typeid typename typeof virtual wchar_t xor xor_eq NULL"
    " _Alignas _Alignof _Atomic _Bool _Complex _Generic _Noreturn _Pragma"
    " kernel vertex fragment mesh object constant device thread threadgroup ray_data object_data"
    " threadgroup_imageblock coherent ";

// What generated code refers to without a qualifier.
constexpr std::string_view kLibrary =
    " metal fast raytracing access array vec matrix size_t ptrdiff_t mem_flags sampler as_type"
    " select clamp clz ctz popcount extract_bits insert_bits reverse_bits mulhi addsat subsat rint"
    " rsqrt powr atan2 fabs fmin fmax fmod copysign determinant dfdx dfdy isunordered isordered"
    " discard_fragment threadgroup_barrier simdgroup_barrier ";
constexpr std::string_view kLibraryPrefixes[] = {
    "atomic_",   "memory_order", "packed_",     "simd_",   "quad_",    "texture1d",
    "texture2d", "texture3d",    "texturecube", "depth2d", "depthcube"};
constexpr std::string_view kScalarTypes =
    " bool char uchar short ushort int uint long ulong half bfloat float double ";

bool IsIn(std::string_view list, std::string_view word) {
  return list.find(std::string(" ").append(word).append(" ")) != std::string_view::npos;
}

// uint, uint2 or float3x3.
bool IsType(std::string_view name) {
  return IsIn(kScalarTypes, name.substr(0, name.find_last_not_of("234x") + 1));
}

bool IsInLibrary(std::string_view name) {
  return IsIn(kLibrary, name) ||
         std::ranges::any_of(kLibraryPrefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool HasAnyBetween(std::string_view name, char first, char last) {
  return std::ranges::any_of(name, [&](char letter) { return first <= letter && letter <= last; });
}

// Each version of Metal adds macros and names, so these two go by how Metal spells them.
bool CouldBeMacro(std::string_view name) {
  return IsIn(" INFINITY MAXBFLOAT MAXFLOAT MAXHALF NAN ", name) ||
         (name.find('_') != std::string_view::npos && HasAnyBetween(name, 'A', 'Z') &&
          !HasAnyBetween(name, 'a', 'z'));
}

bool CouldBeInLibrary(std::string_view name) {
  return name.starts_with("MTL") ||
         (HasAnyBetween(name, 'a', 'z') && !HasAnyBetween(name, 'A', 'Z'));
}

}  // namespace

std::string MetalIdentifier(std::string name, NameScope scope) {
  const bool is_member = scope == NameScope::kMember;
  spirv_cross::ParsedIR::sanitize_identifier(name, is_member, /*allow_reserved_prefixes=*/true);
  // An input or output becomes a member.
  if (scope == NameScope::kVariable) {
    spirv_cross::ParsedIR::sanitize_identifier(name, /*member=*/true,
                                               /*allow_reserved_prefixes=*/true);
  }
  // SPIRV-Cross declares NAME_tmp beside each function constant.
  if (scope != NameScope::kEntryPoint &&
      (CouldBeMacro(name) || (!is_member && name.ends_with("_tmp")) ||
       (scope == NameScope::kProgram && CouldBeInLibrary(name)))) {
    return name.append(name.ends_with('_') ? "0" : "_0");
  }
  // A member hides no function, but it would hide a type from the members after it.
  if (IsIn(kKeywords, name) || IsType(name) || (!is_member && IsInLibrary(name))) name += '0';
  return name;
}

}  // namespace spirv_fix_f64
