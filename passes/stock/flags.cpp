// Registration from flags, arranged so that SPIRV-Tools' own passes cost no accuracy.
#include <algorithm>
#include <memory>

#include "passes/repair.h"
#include "passes/stock/guards.h"
#include "passes/tripwire.h"
#include "spirv-fix-f64/devices.h"
#include "spirv-fix-f64/optimizer.h"

namespace spirv_fix_f64 {
namespace {

bool BreaksDebugLinks(const std::string& flag) {
  return flag.starts_with("-O") || flag.starts_with("--inline-") || flag == "--legalize-hlsl" ||
         flag == "--merge-return" || flag == "--private-to-local";
}

bool IsStock(const std::string& flag) { return flag != kLowerFlag && flag != kEmulateFlag; }

bool RegisterStockPasses(spvtools::Optimizer& optimizer, std::span<const std::string> flags) {
  std::vector<std::string> stock;
  std::ranges::copy_if(flags, std::back_inserter(stock), IsStock);
  if (stock.empty()) return true;
  bool known = true;
  RegisterWithoutFloatFolding(optimizer, [&] {
    for (const std::string& flag : stock) {
      if (BreaksDebugLinks(flag)) optimizer.RegisterPass(CreateForgetDebugLinksPass());
      // As spirv-opt's command line does.
      known = known && optimizer.RegisterPassFromFlag(flag, /*preserve_interface=*/true);
      if (flag.starts_with("--strip-")) optimizer.RegisterPass(CreateForgetDebugScopesPass());
    }
  });
  return known;
}

// The loop passes drop decorations from the code that they copy, and drivers would then rearrange
// our arithmetic. So lowering waits for them.
size_t LoweringPosition(std::span<const std::string> flags) {
  size_t position = std::ranges::find(flags, kLowerFlag) - flags.begin();
  for (size_t i = position; i < flags.size(); ++i) {
    if (flags[i].starts_with("--loop-")) position = i + 1;
  }
  return position;
}

}  // namespace

bool RegisterPassesFromFlags(spvtools::Optimizer& optimizer, std::span<const std::string> flags,
                             const LowerOptions& options,
                             std::vector<SplitConstant>* split_constants) {
  const size_t emulation = std::ranges::find(flags, kEmulateFlag) - flags.begin();
  const bool emulates = emulation < flags.size();
  // The stock passes would bring back what naga cannot read.
  const size_t position = options.device == kWebGpuDevice ? flags.size()
                          : emulates                      ? emulation
                                                          : LoweringPosition(flags);

  // Debug information tells the repair which language the source had, and the repair adds names.
  std::vector<std::string> before;
  std::vector<std::string> after;
  for (size_t i = 0; i < flags.size(); ++i) {
    (i < position && !flags[i].starts_with("--strip-") ? before : after).push_back(flags[i]);
  }

  if (!RegisterStockPasses(optimizer, before)) return false;
  const auto has_repaired = std::make_shared<bool>();
  optimizer.RegisterPass(
      MakePass(emulates ? "emulate-f64" : "lower-f64-math", [=](spvtools::opt::IRContext& context) {
        return *has_repaired = Repair(context, Request(options, emulates), split_constants);
      }));
  if (!RegisterStockPasses(optimizer, after)) return false;
  if (options.device == kWebGpuDevice || std::ranges::none_of(after, IsStock)) return true;
  // Those passes remove it, since nothing uses it.
  optimizer.RegisterPass(MakePass("restore-tripwire", [=](spvtools::opt::IRContext& context) {
    if (!*has_repaired) return false;
    Module module(context);
    AddTripwireForNaga(module);
    return true;
  }));
  return true;
}

}  // namespace spirv_fix_f64
