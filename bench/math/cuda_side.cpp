#include <dlfcn.h>

#include <stdexcept>

#include "bench/math/side.h"
#include "bench/math/workloads.h"
#include "tests/support/process.h"

namespace spirv_fix_f64::bench {
namespace {

// Builds kernels.cu as a shared library and calls into it, so that our own build needs no CUDA.
class CudaSide : public Side {
 public:
  explicit CudaSide(const Size& size) : runs_(size.runs) {
    const std::string banner = test::RunOrThrow({"nvcc", "--version"});
    const size_t release = banner.find("release");
    const test::TempFolder folder;
    const std::string library = folder / "kernels.so";
    test::RunOrThrow({"nvcc", "-O3", "-arch=native", "-std=c++17", "-shared", "-Xcompiler=-fPIC",
                      "-o", library, WriteCudaSource(folder.path())});
    library_ = dlopen(library.c_str(), RTLD_NOW);
    if (library_ == nullptr) throw std::runtime_error(dlerror());
    char device[256] = {};
    Call("Open", size_t{size.threads}, size_t{size.tiles}, &device);
    description_ =
        device + (", nvcc " + banner.substr(release, banner.find('\n', release) - release));
  }

  std::string Describe() const override { return description_; }

  void Load(int operand, const std::vector<double>& values) override {
    Call("Load", operand, values.data());
  }

  std::optional<Timing> Time(const std::string& kernel, uint32_t tiles) override {
    Timing timing = {};
    Call("Time", kernel.c_str(), tiles, runs_, &timing.seconds);
    return timing;
  }

  std::vector<double> Read(size_t count) override {
    std::vector<double> values(count);
    Call("Read", values.data(), count);
    return values;
  }

 private:
  template <class... Parameters>
  void Call(const char* name, Parameters... arguments) const {
    const auto function = reinterpret_cast<const char* (*)(Parameters...)>(dlsym(library_, name));
    if (const char* error = function(arguments...)) {
      throw std::runtime_error(std::string("CUDA: ") + error);
    }
  }

  int runs_;
  void* library_ = nullptr;
  std::string description_;
};

}  // namespace

std::unique_ptr<Side> OpenCuda(const Size& size) { return std::make_unique<CudaSide>(size); }

}  // namespace spirv_fix_f64::bench
