#include "driver/findings.h"

#include <algorithm>
#include <utility>

#include "ir/loaded_module.h"
#include "ir/source_map.h"
#include "passes/recognise/calls.h"
#include "passes/recognise/opencl.h"
#include "spirv-fix-f64/text.h"

namespace spirv_fix_f64 {
namespace {

Finding::Kind KindOf(const CallSite& call) {
  using enum Finding::Kind;
  switch (call.reason) {
    case Reason::kNarrowed:
      return kNarrowed;
    case Reason::kExpanded:
      return kExpanded;
    case Reason::kFloatConstant:
      return kFloatConstant;
    case Reason::kUnreliable:
      return kUnreliable;
    case Reason::kRearrangeable:
      return kRearrangeable;
    case Reason::kSlow:
      return kSlow;
    case Reason::kIllegal:
      break;
  }
  if (std::holds_alternative<MathFunction>(call.function)) return kMath;
  return std::holds_alternative<BitFunction>(call.function) ? kBits : kUnsupported;
}

// An optimizer may have removed the calls. Drivers need not take the import either.
std::vector<Finding> ListUnusedImport(const Module& module, const std::vector<CallSite>& calls) {
  const Instructions imports = FindOpenClImports(module);
  const auto uses_set = [&](const CallSite& call) {
    return module.SetOf(*call.result) == kOpenClSet;
  };
  if (imports.empty() || std::ranges::any_of(calls, uses_set)) return {};
  Finding finding;
  finding.instruction = std::string(kOpenClSet) + " import";
  finding.result_id = imports.front()->result_id();
  finding.is_selected = true;
  return {finding};
}

}  // namespace

std::vector<Finding> ListFindings(Words words, Request request) {
  LoadedModule loaded(words);
  const Module module(loaded.context());
  request.AdaptTo(module);
  const std::vector<CallSite> calls = CallsOnTarget(module, request);
  std::vector<Finding> findings = ListUnusedImport(module, calls);
  if (calls.empty()) return findings;

  const SourceMap source_map(module);
  for (const CallSite& call : calls) {
    Finding& finding = findings.emplace_back();
    finding.kind = KindOf(call);
    finding.is_selected = IsSelected(call, request);
    finding.can_widen = call.reason == Reason::kNarrowed && !finding.is_selected &&
                        call.widening != Widening::kNever;
    finding.instruction = call.name;
    finding.legal_with = call.legal_with;
    finding.result_id = call.result->result_id();
    const SourceLocation location = source_map.Locate(finding.result_id);
    finding.function = Printable(location.function);
    finding.file = Printable(location.file);
    finding.line = location.line;
    finding.column = location.column;
  }
  std::ranges::sort(findings, {}, [&](const Finding& finding) {
    return std::pair(source_map.Position(finding.result_id), finding.kind);
  });
  return findings;
}

}  // namespace spirv_fix_f64
