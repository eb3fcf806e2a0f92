#include "ir/loaded_module.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "ir/parser.h"
#include "ir/release.h"
#include "source/opt/reflect.h"

namespace spirv_fix_f64 {
namespace {

namespace opt = spvtools::opt;
using enum spv::Op;
using Owned = std::unique_ptr<opt::Instruction>;

// In the order of a module.
enum class Section {
  kCapabilities,
  kExtensions,
  kImports,
  kModes,
  kNames,
  kProcesses,
  kAnnotations,
  kGlobals
};

// The earliest that the instruction can be in.
Section SectionOf(const opt::Instruction& instruction) {
  const spv::Op opcode = instruction.opcode();
  if (opcode == OpExtension) return Section::kExtensions;
  if (opcode == OpExtInstImport) return Section::kImports;
  if (opcode == OpMemoryModel || opcode == OpString) return Section::kModes;
  if (opt::IsDebug2Inst(opcode)) return Section::kNames;
  if (opt::IsDebug3Inst(opcode)) return Section::kProcesses;
  if (opt::IsAnnotationInst(opcode) || opcode == kOpMemberDecorateIdEXT) {
    return Section::kAnnotations;
  }
  const bool is_global = instruction.HasResultId() || opcode == OpTypeForwardPointer ||
                         opcode == OpLine || opcode == OpNoLine;
  return is_global ? Section::kGlobals : Section::kCapabilities;
}

class Loader {
 public:
  explicit Loader(opt::Module& module) : module_(module) {}

  void Add(Owned instruction) {
    const spv::Op opcode = instruction->opcode();
    if (opcode == OpFunction) {
      if (is_in_function_) throw std::runtime_error("a function begins inside another");
      auto function = std::make_unique<opt::Function>(std::move(instruction));
      function_ = function.get();
      module_.AddFunction(std::move(function));
      is_in_function_ = true;
      block_ = nullptr;
    } else if (is_in_function_) {
      AddToFunction(std::move(instruction));
    } else if (opcode == OpLabel || opcode == OpFunctionEnd) {
      throw std::runtime_error(OpcodeName(opcode) + " stands outside a function");
    } else if (function_ != nullptr) {
      function_->AddNonSemanticInstruction(std::move(instruction));
    } else {
      AddToSection(std::move(instruction));
    }
  }

  uint32_t last_function() const { return function_ == nullptr ? 0 : function_->result_id(); }

 private:
  // A block ends where the next begins, so its terminator need not be known.
  void AddToFunction(Owned instruction) {
    if (instruction->opcode() == OpFunctionEnd) {
      function_->SetFunctionEnd(std::move(instruction));
      is_in_function_ = false;
    } else if (instruction->opcode() == OpLabel) {
      auto block = std::make_unique<opt::BasicBlock>(std::move(instruction));
      block_ = block.get();
      function_->AddBasicBlock(std::move(block));
    } else if (block_ != nullptr) {
      block_->AddInstruction(std::move(instruction));
    } else {
      function_->AddParameter(std::move(instruction));
    }
  }

  // Only the sections that the passes add to are kept apart. None comes before an earlier one, so
  // the order stays.
  void AddToSection(Owned instruction) {
    section_ = std::max(section_, SectionOf(*instruction));
    switch (section_) {
      case Section::kCapabilities:
        return module_.AddCapability(std::move(instruction));
      case Section::kExtensions:
        return module_.AddExtension(std::move(instruction));
      case Section::kImports:
        return module_.AddExtInstImport(std::move(instruction));
      case Section::kModes:
        return module_.AddExecutionMode(std::move(instruction));
      case Section::kNames:
        return module_.AddDebug2Inst(std::move(instruction));
      case Section::kProcesses:
        return module_.AddDebug3Inst(std::move(instruction));
      case Section::kAnnotations:
        return module_.AddAnnotationInst(std::move(instruction));
      case Section::kGlobals:
        return module_.AddGlobalValue(std::move(instruction));
    }
  }

  opt::Module& module_;
  Section section_ = Section::kCapabilities;
  opt::Function* function_ = nullptr;
  opt::BasicBlock* block_ = nullptr;
  bool is_in_function_ = false;
};

}  // namespace

LoadedModule::LoadedModule(Words module)
    : context_(std::make_unique<opt::IRContext>(kNewestEnvironment, nullptr)),
      header_(module.begin(), module.begin() + kHeaderWords) {
  context_->module()->SetHeader({module[0], module[1], module[2], module[3], module[4]});
  Loader loader(*context_->module());
  Parse(module, [&](const spv_parsed_instruction_t& parsed) {
    loader.Add(std::make_unique<opt::Instruction>(context_.get(), parsed));
  });
  last_function_ = loader.last_function();
}

std::vector<uint32_t> LoadedModule::Write() const {
  std::vector<uint32_t> words = header_;
  words[kBoundWord] = context_->module()->IdBound();
  std::vector<uint32_t> trailer;
  uint32_t function = 0;
  bool is_trailer = false;
  std::as_const(*context_->module()).ForEachInst([&](const opt::Instruction* instruction) {
    if (instruction->opcode() == OpFunction) {
      function = instruction->result_id();
      is_trailer = false;
    }
    instruction->ToBinaryWithoutAttachedDebugInsts(is_trailer ? &trailer : &words);
    is_trailer |= instruction->opcode() == OpFunctionEnd && function == last_function_;
  });
  words.insert(words.end(), trailer.begin(), trailer.end());
  return words;
}

}  // namespace spirv_fix_f64
