// Seeded kernels that copy structs and arrays between buffers of any layout.
#pragma once

#include <algorithm>
#include <numeric>
#include <regex>
#include <sstream>

#include "tests/metal/job.h"
#include "tests/support/random.h"
#include "tests/support/spirv.h"

namespace spirv_fix_f64::test {

// Every word is different, and is a normal float or half of a normal double.
inline Bytes DistinctWords(uint32_t first) {
  std::vector<uint32_t> words(65536 / sizeof(uint32_t));
  std::iota(words.begin(), words.end(), first);
  return Pack(words);
}

inline Job SourceAndTarget() {
  return {.buffers = {DistinctWords(0x3f000000), DistinctWords(0x41000000)}};
}

// Multiplies the values of these decorations, which GLSL cannot ask for.
inline Spirv Spread(const Spirv& module, const std::string& decorations, int factor) {
  const std::regex decoration("(.*Decorate .* (?:" + decorations + R"() )(\d+))");
  std::istringstream lines(Disassemble(module));
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    std::smatch match;
    if (std::regex_match(line, match, decoration)) {
      line = match.str(1) + std::to_string(std::stoi(match.str(2)) * factor);
    }
    text.append(line).append("\n");
  }
  return Assemble(text, "spv1." + std::to_string(module[1] >> 8 & 0xFF));
}

class RandomLayout {
 public:
  explicit RandomLayout(uint64_t seed) : random_(seed), spread_(1 << random_.Below(3)) {
    for (int i = 0; i < 3; ++i) AddStruct();
    AddBlock(Pick({"uniform", "readonly buffer"}), 0, "source");
    AddBlock("buffer", 1, "target");
    glsl_ << R"(
shared S1 staged;
S2 Same(S2 value) { return value; }
void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i != 0) return;
  target.one = source.one;
  S2 local = source.many[i + 1];
  target.many[i] = Same(local);
  staged = source.pair[i];
  target.pair = source.pair;
  target.pair[i + 1] = staged;
  target.array = source.array;
  target.last = source.last;
})";
  }

  std::string glsl() const { return glsl_.str(); }

  Spirv Compile() {
    // The first copies structs member by member, and the second with OpCopyLogical.
    const Spirv module = CompileKernel(glsl(), {"--target-env", Pick({"vulkan1.0", "vulkan1.2"})});
    return Spread(module, "Offset|ArrayStride|MatrixStride", spread_);
  }

 private:
  struct Shape {
    std::string type;
    uint64_t scalars;
  };

  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  // The last two are matrices of floats, whose strides Metal cannot spread.
  Shape AnyShape() {
    static const Shape kShapes[] = {{"uint", 1},  {"float", 1},  {"uvec2", 2},   {"vec3", 3},
                                    {"vec4", 4},  {"double", 1}, {"dvec2", 2},   {"dvec3", 3},
                                    {"dvec4", 4}, {"dmat2", 4},  {"dmat2x3", 6}, {"dmat3x2", 6},
                                    {"mat2", 4},  {"mat3", 9}};
    const bool nests = !structs_.empty() && random_.Below(3) == 0;
    Shape shape = nests ? structs_[random_.Below(structs_.size())]
                        : kShapes[random_.Below(std::size(kShapes) - (spread_ > 1 ? 2 : 0))];
    // The size is bounded for the sake of lavapipe's compiler.
    while (shape.scalars <= 8 && std::ranges::count(shape.type, '[') < 2 && random_.Below(5) < 2) {
      const uint64_t length = 1 + random_.Below(3);
      shape.type += "[" + std::to_string(length) + "]";
      shape.scalars *= length;
    }
    return shape;
  }

  void AddStruct() {
    Shape whole = {"S" + std::to_string(structs_.size()), 0};
    glsl_ << "struct " << whole.type << " {";
    for (uint64_t left = 1 + random_.Below(4); left > 0 && whole.scalars < 24; --left) {
      const Shape member = AnyShape();
      glsl_ << " " << member.type << " m" << left << ";";
      whole.scalars += member.scalars;
    }
    glsl_ << " };\n";
    structs_.push_back(whole);
  }

  void AddBlock(const std::string& kind, int binding, const std::string& name) {
    if (array_.empty()) array_ = Pick({"double", "dvec3", "uint", "vec3"});
    glsl_ << "layout(binding = " << binding << ", " << Pick({"std140", "std430", "scalar"}) << ", "
          << Pick({"row_major", "column_major"}) << ") " << kind << " Block" << binding << " { "
          << Pick({"", "uint lead; "}) << "S0 one; S2 many[2]; float gap; S1 pair[2]; " << array_
          << " array[3]; uint last; } " << name << ";\n";
  }

  Random random_;
  int spread_;
  std::vector<Shape> structs_;
  std::string array_;
  std::ostringstream glsl_;
};

}  // namespace spirv_fix_f64::test
