#include "driver/findings.h"

#include <stdexcept>
#include <unordered_map>

#include "driver/environment.h"
#include "driver/messages.h"
#include "passes/shader_debug_info.h"
#include "passes/sites.h"
#include "source/opt/build_module.h"
#include "source/opt/ir_context.h"
#include "spirv-fix-f64/text.h"

namespace spirv_fix_f64 {
namespace {

using spvtools::opt::Instruction;
using enum spv::Op;

// Every finding holds a copy of its names.
constexpr size_t kMaxNameBytes = 1024;

// Reads debug information that has not been validated yet.
class SourceMap {
 public:
  explicit SourceMap(const spvtools::opt::Module& module) : debug_info_(module) {
    const auto add_text = [&](uint32_t id, const spvtools::opt::Operand& text) {
      texts_[id] = Printable(text.AsString().substr(0, kMaxNameBytes));
    };
    for (const Instruction& debug : module.debugs1()) {
      if (debug.opcode() == OpString) add_text(debug.result_id(), debug.GetInOperand(0));
    }
    for (const Instruction& debug : module.debugs2()) {
      if (debug.opcode() == OpName) {
        add_text(debug.GetSingleWordInOperand(0), debug.GetInOperand(1));
      }
    }
    const Instruction* line = nullptr;
    module.ForEachInst([&](const Instruction* instruction) {
      const uint32_t id = instruction->result_id();
      if (instruction->opcode() == OpConstant) {
        numbers_[id] = Word(*instruction, 0);
      } else if (debug_info_.Is(*instruction, NonSemanticShaderDebugInfo100DebugSource)) {
        texts_[id] = Text(Word(*instruction, 2));
      } else if (IsDebugLine(*instruction)) {
        line = instruction;
      } else if (instruction->opcode() == OpLabel ||
                 debug_info_.Is(*instruction, NonSemanticShaderDebugInfo100DebugNoLine)) {
        line = nullptr;
      } else if (line != nullptr) {
        unattached_lines_[id] = line;
      }
    });
  }

  void Locate(const Site& site, Finding& finding) {
    finding.function = Text(site.block->GetParent()->result_id());
    const auto& attached = site.instruction->dbg_line_insts();
    const Instruction* line =
        attached.empty() ? unattached_lines_[finding.result_id] : &attached.back();
    if (line == nullptr) return;
    if (line->opcode() == OpLine) {
      finding.file = Text(Word(*line, 0));
      finding.line = Word(*line, 1);
      finding.column = Word(*line, 2);
    } else if (IsDebugLine(*line)) {
      // Set, number, source, first and last line, first and last column.
      finding.file = Text(Word(*line, 2));
      finding.line = numbers_[Word(*line, 3)];
      finding.column = numbers_[Word(*line, 5)];
    }
  }

 private:
  static uint32_t Word(const Instruction& instruction, uint32_t index) {
    return index < instruction.NumInOperands() ? instruction.GetInOperand(index).words[0] : 0;
  }

  std::string Text(uint32_t id) { return texts_[id]; }

  bool IsDebugLine(const Instruction& instruction) const {
    return debug_info_.Is(instruction, NonSemanticShaderDebugInfo100DebugLine);
  }

  ShaderDebugInfo debug_info_;
  // By result id, where the loader did not know the line's instruction set.
  std::unordered_map<uint32_t, const Instruction*> unattached_lines_;
  std::unordered_map<uint32_t, std::string> texts_;
  std::unordered_map<uint32_t, uint32_t> numbers_;
};

Finding::Kind PublicKind(Site::Kind kind) {
  switch (kind) {
    case Site::Kind::kMath:
      return Finding::Kind::kMath;
    case Site::Kind::kBits:
      return Finding::Kind::kBits;
    case Site::Kind::kNarrowed:
      return Finding::Kind::kNarrowed;
    case Site::Kind::kUnsupported:
      break;
  }
  return Finding::Kind::kUnsupported;
}

}  // namespace

std::vector<Finding> ListFindings(Words module) {
  Messages messages;
  const auto context =
      spvtools::BuildModule(kNewestEnvironment, messages.Consumer(), module.data(), module.size());
  if (!context) throw std::runtime_error("invalid SPIR-V: " + messages.error);
  const std::vector<Site> sites = FindSites(*context);
  if (sites.empty()) return {};

  SourceMap source_map(*context->module());
  std::vector<Finding> findings;
  for (const Site& site : sites) {
    Finding& finding = findings.emplace_back();
    finding.kind = PublicKind(site.kind);
    finding.instruction = site.name;
    finding.result_id = site.instruction->result_id();
    source_map.Locate(site, finding);
  }
  return findings;
}

}  // namespace spirv_fix_f64
