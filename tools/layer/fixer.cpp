#include "tools/layer/fixer.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include "tools/cli/report.h"

namespace spirv_fix_f64::layer {
namespace {

using Fixed = std::shared_ptr<const FixResult>;

constexpr char kNothingToFix[] = "nothing to fix";

void Say(const std::string& line) { std::fprintf(stderr, "spirv-fix-f64: %s\n", line.c_str()); }

void Log(std::span<const uint32_t> module, const Settings& settings, const std::string& outcome) {
  if (settings.verbose)
    Say("module of " + std::to_string(module.size_bytes()) + " bytes: " + outcome);
}

// One line for each kind of finding that loses digits and that only the user can do something
// about.
void MentionWhatIsLeft(const std::vector<Finding>& findings) {
  for (const auto kind : {Finding::Kind::kNarrowed, Finding::Kind::kFloatConstant}) {
    const auto is_left = [&](const Finding& one) { return one.kind == kind && !one.is_selected; };
    const auto count = std::ranges::count_if(findings, is_left);
    if (count == 0) continue;
    Say(DescribeFinding(*std::ranges::find_if(findings, is_left)) +
        (count > 1 ? ", and " + std::to_string(count - 1) + " more like it" : ""));
  }
}

// After a failed fix, throws unless the driver can take the original. That is not validated: what
// else is wrong with it is the driver's business.
void AcceptOriginal(std::span<const uint32_t> module, const Settings& settings,
                    const std::string& error) {
  Options options = settings.options;
  options.skip_validation = true;
  const CheckResult checked = check(module, options);
  if (!checked.ok() || checked.needs_emulation ||
      std::ranges::any_of(checked.findings, &Finding::is_illegal)) {
    throw std::runtime_error(error);
  }
  if (std::ranges::any_of(checked.findings, &Finding::is_selected)) {
    Say("passing on unchanged a shader whose doubles are legal, but may lose digits: " + error);
  } else {
    Log(module, settings, kNothingToFix);
  }
  MentionWhatIsLeft(checked.findings);
}

Fixed Fix(std::span<const uint32_t> module, const Settings& settings) {
  FixResult result = fix(module, settings.options);
  if (!result.ok()) {
    AcceptOriginal(module, settings, result.error);
    return nullptr;
  }
  MentionWhatIsLeft(result.left);
  if (!result.changed) {
    Log(module, settings, kNothingToFix);
    return nullptr;
  }
  if (!result.unvalidated.empty()) Say("note: a shader was fixed, but " + result.unvalidated);
  Log(module, settings,
      std::to_string(result.fixed.size()) + " fixed" +
          (result.emulated ? ", doubles emulated" : "") +
          (result.emulated_i64 ? ", 64-bit integers emulated" : "") +
          (result.replaced_atomics ? ", atomics replaced" : ""));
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
  if (!MayNeedFix(module, settings.options)) {
    Log(module, settings, kNothingToFix);
    return nullptr;
  }
  // Never destroyed: other threads may still compile while the program exits.
  static Cache& cache = *new Cache;
  return cache.Get(module, settings);
}

}  // namespace spirv_fix_f64::layer
