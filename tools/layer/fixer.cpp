#include "tools/layer/fixer.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>

namespace spirv_fix_f64::layer {
namespace {

using Fixed = std::shared_ptr<const FixResult>;

// Does not validate: what else is wrong with a module that needs no fix is the driver's business.
bool NeedsFix(std::span<const uint32_t> module, Options options) {
  if (options.emulate_f64) return true;
  options.skip_validation = true;
  const CheckResult checked = check(module, options);
  if (!checked.ok()) throw std::runtime_error(checked.error);
  return std::ranges::any_of(checked.findings, &Finding::is_selected);
}

Fixed Fix(std::span<const uint32_t> module, const Settings& settings) {
  if (!NeedsFix(module, settings.options)) return nullptr;
  FixResult result = fix(module, settings.options);
  if (!result.ok()) throw std::runtime_error(result.error);
  if (!result.changed) return nullptr;
  if (!result.unvalidated.empty()) {
    std::fprintf(stderr, "spirv-fix-f64: note: a shader was fixed, but %s\n",
                 result.unvalidated.c_str());
  }
  if (settings.verbose) {
    std::fprintf(stderr, "spirv-fix-f64: module of %zu bytes: %zu fixed%s\n", module.size_bytes(),
                 result.fixed.size(), result.emulated ? ", doubles emulated" : "");
  }
  return std::make_shared<FixResult>(std::move(result));
}

// Threads that bring the same module wait for one fix; those that bring different ones do not wait.
class Cache {
 public:
  Fixed Get(std::span<const uint32_t> module, const Settings& settings) {
    const std::shared_ptr<Entry> entry = EntryOf(module, settings);
    const std::lock_guard lock(entry->mutex);
    if (!entry->fixed) {
      entry->fixed = Fix(module, settings);
      if (*entry->fixed) Charge((*entry->fixed)->words.size() * sizeof(uint32_t));
    }
    return *entry->fixed;
  }

 private:
  struct Entry {
    std::mutex mutex;
    // Stays empty after a failure, which may have been for want of memory.
    std::optional<Fixed> fixed;
  };

  // A program that compiles new kernels for ever must not grow for ever.
  static constexpr size_t kMaxBytes = size_t{256} << 20;

  std::shared_ptr<Entry> EntryOf(std::span<const uint32_t> module, const Settings& settings) {
    std::string key(reinterpret_cast<const char*>(module.data()), module.size_bytes());
    key += settings.Key() + (settings.verbose ? "v" : "q");
    const std::lock_guard lock(mutex_);
    if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
    if (bytes_ > kMaxBytes) {
      entries_.clear();
      bytes_ = 0;
    }
    bytes_ += key.size();
    return entries_.emplace(std::move(key), std::make_shared<Entry>()).first->second;
  }

  void Charge(size_t bytes) {
    const std::lock_guard lock(mutex_);
    bytes_ += bytes;
  }

  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<Entry>> entries_;
  size_t bytes_ = 0;
};

}  // namespace

Fixed FixIfNeeded(std::span<const uint32_t> module, const Settings& settings) {
  if (!MayNeedFix(module, settings.options)) return nullptr;
  // Never destroyed: other threads may still compile while the program exits.
  static Cache& cache = *new Cache;
  return cache.Get(module, settings);
}

}  // namespace spirv_fix_f64::layer
