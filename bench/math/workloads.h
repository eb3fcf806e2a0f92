// The inputs of each workload in workloads.glsl, and its kernels, which are compiled in.
#pragma once

#include <spirv-fix-f64/fix.h>

#include <array>
#include <cmath>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace spirv_fix_f64::bench {

// In [0, 1), and the same on every system.
std::vector<double> RandomFractions(size_t count, uint64_t seed);

// Uniform from `low` to `high`, or 2^u for such a u.
struct Range {
  double low;
  double high;
  bool is_exponent = false;

  double At(double fraction) const;
  std::vector<double> At(std::vector<double> fractions) const;
  std::string Describe() const;
};

inline constexpr std::array kRangeNames = {"headline", "small", "near 1", "large", "moderate"};

struct Workload {
  // kFunction is GLSL's, kSpecial the error and gamma functions and the roots, and kOther the rest
  // of C's.
  enum class Kind { kReference, kLegal, kFunction, kSpecial, kOther, kWholeKernel };

  Kind kind;
  std::string name;
  std::vector<Range> x;  // As in kRangeNames. Only functions have more than the first.
  Range y = {-20, 20};
  // Of x, for the arguments that all functions share.
  Range domain = {-HUGE_VAL, HUGE_VAL};

  bool is_function() const { return kind >= Kind::kFunction && kind <= Kind::kOther; }
};

// The name that selects a kind, and the heading of its tables.
struct Group {
  Workload::Kind kind;
  const char* name;
  const char* heading;
};

inline constexpr std::array<Group, 5> kGroupsOfWorkloads = {
    {{Workload::Kind::kFunction, "functions", "Functions"},
     {Workload::Kind::kSpecial, "special", "Special functions"},
     {Workload::Kind::kOther, "others", "Other functions of C"},
     {Workload::Kind::kWholeKernel, "kernels", "Whole kernels"},
     {Workload::Kind::kLegal, "legal", "Legal instructions"}}};

// Those named, where the name of a group stands for all of it. No name selects all.
std::vector<Workload> SelectWorkloads(std::span<const std::string> names);

// As glslang made them, by name: "sin_loop", "sin_still", "sin_once".
extern const std::map<std::string, std::span<const uint32_t>> kUnfixedKernels;
// That kernel after spirv-fix-f64.
test::Spirv FixedKernel(const std::string& name, const Options& options = {});

// Writes CUDA's source into the folder and returns the file to compile.
std::filesystem::path WriteCudaSource(const std::filesystem::path& folder);

}  // namespace spirv_fix_f64::bench
