// Seeded programs with every kind of control flow and variable.
#pragma once

#include <string>

#include "tests/compact/looped.h"
#include "tests/support/random.h"

namespace spirv_fix_f64::test {

// Each function has a double `x`, a vector `v`, a struct `s`, an array `a` and a counter `n`. All
// doubles stay within 1 of zero, and are only added and multiplied.
class RandomProgram {
 public:
  explicit RandomProgram(uint64_t seed) : random_(seed) {}

  // With no ballast, it is small enough to stay as it is written.
  Kernel Write(const std::string& ballast = kBallast) {
    std::string functions = ballast + R"(
      struct S { bool flag; dvec2 d; int count; };
      double global;
      double sum(double a, double b) { precise double c = (a + b) * 0.4lf + 0.1lf; return c; }
      double product(double a, double b) { precise double c = 0.3lf - a * b * 0.6lf; return c; }
    )";
    for (; callable_ < kFunctions; ++callable_) {
      functions += "double f" + std::to_string(callable_) +
                   "(double x, inout dvec3 v, inout S s, out int n) {\n"
                   "n = 1; double a[3] = {x, v.x, s.d.y};\n";
      functions += Block(3, 2, false) + "return a[n % 3]; }\n";
    }
    const std::string body = Block(4, 2, false);
    return {
        3, 10,
        "dvec3 v = dvec3(arg(0), arg(1), arg(2)); double x = ballast(v.x); global = v.y; int n = "
        "0;\n"
        "S s = S(x < v.z, v.zx, 2); double a[3] = {x, v.y, v.z};\n" +
            body +
            "put(x); put(v); put(s.d); put(s.flag); put(a[n % 3]); put(global); put(double(n + "
            "s.count));",
        functions};
  }

 private:
  static constexpr int kFunctions = 3;

  std::string OneOf(std::initializer_list<const char*> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }

  // Replaces @ with a place, # with a value, ? with a condition, $ with a block, and ~ with a
  // loop's.
  std::string Fill(const std::string& pattern, int depth = 0, bool in_loop = false) {
    std::string text;
    for (const char c : pattern) {
      if (c == '@') {
        text +=
            OneOf({"x", "x", "v.x", "v.y", "v.z", "s.d.x", "s.d.y", "a[1]", "a[n % 3]", "global"});
      } else if (c == '#') {
        text += Fill(OneOf(
            {"@", "sum(@, @)", "product(@, #)", "sum(#, 0.7lf)", "product(#, -@)", "min(#, @)"}));
      } else if (c == '?') {
        text += Fill(OneOf({"@ < #", "# > 0.25lf", "s.flag", "(n & 1) == 0", "@ > @ || # < @"}));
      } else if (c == '$' || c == '~') {
        text += Block(2, depth - 1, in_loop || c == '~');
      } else {
        text += c;
      }
    }
    return text;
  }

  std::string Statement(int depth, bool in_loop) {
    const uint64_t kind = random_.Below(10);
    if (kind < 4 && depth > 0) {
      return Fill(
          OneOf({"if (?) { $ }", "if (?) { $ } else { $ }",
                 "for (int i = 0; i < 3; ++i) { double t = @; ~ @ = sum(t, @); }",
                 "{ int i = 0; do { ~ } while (++i < 3 && (?)); }",
                 "switch (n % 4) { case 0: $ case 1: $ break; case 2: break; default: $ }"}),
          depth, in_loop);
    }
    if (kind == 4 && in_loop) return Fill(OneOf({"if (?) break;", "if (?) continue;"}));
    if (kind == 5 && callable_ < kFunctions) return Fill("if (?) return #;");
    if (kind == 6 && callable_ > 0) {
      return "x = f" + std::to_string(random_.Below(callable_)) + Fill("(#, v, s, n);");
    }
    return Fill(OneOf({"@ = #;", "@ = #;", "v = v.yzx;", "{ double t = x; x = v.y; v.y = t; }",
                       "s = S(?, dvec2(#, x), s.count + 1);", "n += 1 + int(?);"}));
  }

  std::string Block(int statements, int depth, bool in_loop) {
    std::string text;
    for (int i = 0; i < statements; ++i) text += Statement(depth, in_loop) + "\n";
    return text;
  }

  Random random_;
  int callable_ = 0;
};

}  // namespace spirv_fix_f64::test
