// What the emulation benchmark times, and each contestant's module for it.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/math/workloads.h"
#include "tests/support/files.h"

namespace spirv_fix_f64::bench {

struct Task {
  std::string name;
  Range x;
  Range y;
  // GLSL over x, y and z, on doubles and with Mesa's functions. Mesa may have none.
  std::string call;
  std::string mesa_call = {};
  // The exact result of an arithmetic task. Null for a math function.
  double (*reference)(double x, double y, double z) = nullptr;
};

// Those named, where "arithmetic" and "functions" name a kind. No name selects all.
std::vector<Task> SelectTasks(std::span<const std::string> names);

inline constexpr const char* kOurs = "ours";
inline constexpr std::array kContestants = {kOurs, "Mesa", "words", "webgpu", "native"};

// Empty if the contestant has nothing for the task, as Mesa has without `mesa_source`.
std::optional<test::Spirv> MakeKernel(const Task& task, const std::string& contestant,
                                      const std::filesystem::path& mesa_source);

}  // namespace spirv_fix_f64::bench
