#include "tools/cli/platform.h"

#include <csignal>

namespace spirv_fix_f64 {
namespace {

#ifdef _WIN32
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGBREAK};
#else
constexpr int kInterrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
#endif

volatile std::sig_atomic_t deferred_signal = 0;

}  // namespace

std::filesystem::path PathOf(const std::string& name) {
  return std::u8string(name.begin(), name.end());
}

std::string NameOf(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

DeferInterrupts::DeferInterrupts() {
  for (const int interrupt : kInterrupts) {
    handlers_.push_back(std::signal(interrupt, [](int signal) { deferred_signal = signal; }));
  }
}

DeferInterrupts::~DeferInterrupts() {
  for (size_t i = 0; i < handlers_.size(); ++i) std::signal(kInterrupts[i], handlers_[i]);
  if (deferred_signal != 0) std::raise(deferred_signal);
}

}  // namespace spirv_fix_f64
