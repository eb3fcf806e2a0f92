// Finds where in the source an instruction comes from, by debug information that need not be valid.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/module.h"

namespace spirv_fix_f64 {

// What the module does not say is empty or 0.
struct SourceLocation {
  std::string function;
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
};

// For a LoadedModule, where lines are instructions like any others.
class SourceMap {
 public:
  explicit SourceMap(const Module& module);

  SourceLocation Locate(uint32_t id) const;
  // Orders instructions as the module does.
  uint32_t Position(uint32_t id) const { return origins_[id].position; }

 private:
  struct Origin {
    uint32_t position = 0;
    uint32_t function = 0;
    const Instruction* line = nullptr;
  };

  std::string FileName(uint32_t id) const;

  const Module& module_;
  // By id.
  std::vector<Origin> origins_;
};

}  // namespace spirv_fix_f64
