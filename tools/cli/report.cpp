#include "tools/cli/report.h"

#include <map>

namespace spirv_fix_f64 {
namespace {

const char* Fault(const Finding& finding) {
  if (finding.instruction.starts_with("OpenCL.std ")) {
    return finding.kind == Finding::Kind::kMath ? " is illegal in Vulkan"
                                                : " is illegal in Vulkan and cannot be fixed";
  }
  switch (finding.kind) {
    case Finding::Kind::kMath:
      return " on doubles is illegal";
    case Finding::Kind::kBits:
      return " on 64-bit integers is illegal";
    case Finding::Kind::kNarrowed:
      return " on a double is computed in float";
    case Finding::Kind::kUnreliable:
      return " on doubles is computed wrongly by some drivers";
    case Finding::Kind::kRearrangeable:
      return " on doubles may be reassociated by drivers, here and in the rest of the function";
    case Finding::Kind::kExpanded:
      return finding.instruction == "!=" ? " on doubles is compiled to be false for a NaN"
                                         : " is expanded to a formula that loses digits";
    case Finding::Kind::kFloatConstant:
      return " has only a float's digits, but is used with a double";
    case Finding::Kind::kSlow:
      return " on doubles has a faster form for this device";
    case Finding::Kind::kUnsupported:
      break;
  }
  return " on doubles is illegal and cannot be fixed; compute it in float";
}

std::string DescribeEmulation(const FixResult& result) {
  if (!result.emulated && !result.emulated_i64) {
    return result.replaced_atomics ? "replaced the atomics on doubles" : "";
  }
  if (!result.emulated_i64) return "emulated doubles";
  return result.emulated ? "emulated doubles and 64-bit integers" : "emulated 64-bit integers";
}

}  // namespace

std::string DescribeFinding(const Finding& finding) {
  std::string text;
  if (finding.line != 0) {
    text = finding.file + ":" + std::to_string(finding.line);
    if (finding.column != 0) text += ":" + std::to_string(finding.column);
    text += ": ";
  }
  if (!finding.is_illegal()) text += "note: ";
  text += finding.instruction + Fault(finding);
  if (finding.can_widen) text += "; --widen restores the precision";
  if (!finding.legal_with.empty()) text += " without " + finding.legal_with;
  text += " (%" + std::to_string(finding.result_id);
  if (!finding.function.empty()) text += " in " + finding.function;
  return text + ")";
}

std::string DescribeFix(const FixResult& result) {
  std::string emulated = DescribeEmulation(result);
  if (result.fixed.empty() && !emulated.empty()) return emulated;
  if (result.fixed.empty()) return result.changed ? "rewritten as asked" : "nothing to fix";
  std::map<std::string, size_t> counts;
  for (const Finding& finding : result.fixed) ++counts[finding.instruction];
  std::string list;
  for (const auto& [name, count] : counts) {
    list += (list.empty() ? "" : ", ") + std::to_string(count) + " " + name;
  }
  return "fixed " + std::to_string(result.fixed.size()) +
         (result.fixed.size() == 1 ? " instruction (" : " instructions (") + list + ")" +
         (emulated.empty() ? "" : " and " + emulated);
}

}  // namespace spirv_fix_f64
