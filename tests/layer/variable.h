#pragma once

#include <cstdlib>

namespace spirv_fix_f64::test {

// Sets one of the layer's variables for the instances that are made while this lives.
class ScopedVariable {
 public:
  explicit ScopedVariable(const char* name, const char* value = "1") : name_(name) {
    setenv(name, value, 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ~ScopedVariable() { unsetenv(name_); }

 private:
  const char* name_;
};

}  // namespace spirv_fix_f64::test
