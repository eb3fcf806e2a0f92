#include "ir/parser.h"

#include <algorithm>
#include <exception>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>

#include "ir/messages.h"
#include "ir/release.h"
#include "source/operand.h"
#include "source/opt/reflect.h"
#include "source/spirv_constant.h"
#include "source/spirv_target_env.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

// SPIRV-Tools' parser, which stops at the first instruction that it cannot read.
class StockParser {
 public:
  StockParser() : context_(kNewestEnvironment) {
    context_.SetMessageConsumer(messages_.Consumer());
  }

  // Returns why it stopped, or nothing.
  std::string Run(Words module, const InstructionVisitor& visit) {
    struct State {
      const InstructionVisitor& visit;
      // SPIRV-Tools is built without exceptions, so they are carried around it.
      std::exception_ptr exception;
    } state = {visit, nullptr};
    const auto callback = [](void* user, const spv_parsed_instruction_t* instruction) {
      try {
        static_cast<State*>(user)->visit(*instruction);
        return SPV_SUCCESS;
      } catch (...) {
        static_cast<State*>(user)->exception = std::current_exception();
        return SPV_REQUESTED_TERMINATION;
      }
    };
    messages_.error.clear();
    const spv_result_t status = spvBinaryParse(context_.CContext(), &state, module.data(),
                                               module.size(), nullptr, callback, nullptr);
    if (state.exception) std::rethrow_exception(state.exception);
    if (status == SPV_SUCCESS) return {};
    return messages_.error.empty() ? "it cannot be parsed" : messages_.error;
  }

 private:
  Messages messages_;
  spvtools::Context context_;
};

// What the parser's `error` says that it does not know, or nothing if it found damage. It gives
// the same status for both.
std::string UnknownIn(std::string_view error) {
  constexpr std::string_view kInvalid = "Invalid ";
  if (!error.starts_with(kInvalid)) return {};
  error.remove_prefix(kInvalid.size());
  if (error.starts_with("extended instruction import")) return std::string(error);
  if (error.starts_with("instruction ") || error.starts_with("word count") ||
      error.starts_with("OpSwitch")) {
    return {};
  }
  // As in "capability operand: 5116".
  const size_t colon = error.find(": ");
  if (colon == error.npos) return {};
  std::string_view kind = error.substr(0, colon);
  if (kind.ends_with(" operand")) kind = kind.substr(0, kind.rfind(' '));
  const std::string_view rest = error.substr(colon + 2);
  return std::string(kind).append(" ").append(rest.substr(0, rest.find_first_not_of("0123456789")));
}

// No value of these kinds brings operands of its own, so the grammar still holds after one.
bool IsPlainWord(spv_operand_type_t type) {
  constexpr spv_operand_type_t kPlain[] = {
      SPV_OPERAND_TYPE_LITERAL_INTEGER, SPV_OPERAND_TYPE_STORAGE_CLASS,
      SPV_OPERAND_TYPE_EXECUTION_MODEL, SPV_OPERAND_TYPE_ADDRESSING_MODEL,
      SPV_OPERAND_TYPE_DIMENSIONALITY,  SPV_OPERAND_TYPE_SAMPLER_IMAGE_FORMAT,
      SPV_OPERAND_TYPE_SOURCE_LANGUAGE, SPV_OPERAND_TYPE_GROUP_OPERATION,
      SPV_OPERAND_TYPE_FUNCTION_CONTROL};
  return spvIsIdType(type) || std::ranges::count(kPlain, type) != 0;
}

// The type of the words that follow the last one whose meaning the grammar gives.
spv_operand_type_t TypeOfRest(spv::Op opcode) {
  if (opcode == OpDecorateId || opcode == OpExecutionModeId || opcode == kOpMemberDecorateIdEXT) {
    return SPV_OPERAND_TYPE_ID;
  }
  const bool has_literals = spvtools::opt::IsAnnotationInst(opcode) || opcode == OpExecutionMode ||
                            opcode == OpConstant || opcode == OpSpecConstant ||
                            opcode == OpTypeFloat;
  return has_literals ? SPV_OPERAND_TYPE_LITERAL_INTEGER : kUnknownOperand;
}

// Gives each instruction to the stock parser in a small module of its own, and reads those that it
// rejects as unknown.
class PiecewiseParser {
 public:
  explicit PiecewiseParser(Words module) : module_(module) {
    ForEachInstruction(module, [&](spv::Op opcode, Words words) {
      const auto grammar = GrammarOf(opcode);
      if (!grammar) return;
      if (spvtools::opt::IsAnnotationInst(opcode)) last_annotation_ = words.data();
      const size_t index =
          std::ranges::find(*grammar, SPV_OPERAND_TYPE_RESULT_ID) - grammar->begin();
      if (index < grammar->size() && index + 1 < words.size()) claimed_.insert(words[index + 1]);
    });
  }

  // Visits all but the first `skipped` instructions.
  std::string Run(size_t skipped, const InstructionVisitor& visit) {
    ForEachInstruction(module_, [&](spv::Op opcode, Words words) {
      has_functions_begun_ |= opcode == OpFunction;
      has_unknown_extension_ |=
          opcode == OpExtension && !IsKnownExtension(LiteralString(words.subspan(1)));
      Read(opcode, words, [&](const spv_parsed_instruction_t& instruction) {
        Remember(instruction);
        if (skipped == 0) visit(instruction);
      });
      if (skipped != 0) --skipped;
    });
    return unknown_;
  }

 private:
  void Remember(const spv_parsed_instruction_t& instruction) {
    const uint32_t id = instruction.result_id;
    if (instruction.type_id != 0) type_of_[id] = instruction.type_id;
    if (DeclaresType(spv::Op(instruction.opcode), instruction.type_id, id)) types_.insert(id);
  }

  void Read(spv::Op opcode, Words words, const InstructionVisitor& visit) {
    std::vector<uint32_t> piece = {spv::MagicNumber, spvVersionForTargetEnv(kNewestEnvironment), 0,
                                   module_[kBoundWord], 0};
    size_t before = 0;
    // The width of a literal follows from a type, and the operands of OpExtInst from its set.
    const uint32_t needed = NeededDefinition(opcode, words);
    if (const auto known = definitions_.find(needed); known != definitions_.end()) {
      piece.insert(piece.end(), known->second.begin(), known->second.end());
      ++before;
      if (opcode == OpSwitch) {
        AppendInstruction(piece, OpUndef, {needed, words[1]});
        ++before;
      }
    } else if (unreadable_.contains(needed)) {
      return Guess(opcode, words, visit);
    }
    piece.insert(piece.end(), words.begin(), words.end());

    const std::string error = stock_.Run(piece, [&](const spv_parsed_instruction_t& instruction) {
      if (before-- == 0) visit(instruction);
    });
    const bool can_be_needed =
        opcode == OpTypeInt || opcode == OpTypeFloat || opcode == OpExtInstImport;
    if (error.empty()) {
      if (can_be_needed) definitions_[words[1]] = words;
      return;
    }
    const std::string unknown = UnknownIn(error);
    // An extension can also give an old instruction more operands.
    const bool may_be_longer = has_unknown_extension_ || !unknown_.empty();
    const bool is_longer = may_be_longer && error.find("no more operands") != error.npos;
    if (unknown.empty() && !is_longer) {
      throw std::runtime_error(error);
    }
    if (unknown_.empty()) unknown_ = unknown.empty() ? "a longer " + OpcodeName(opcode) : unknown;
    Guess(opcode, words, [&](const spv_parsed_instruction_t& instruction) {
      if (instruction.result_id != 0) unreadable_.insert(instruction.result_id);
      visit(instruction);
    });
  }

  uint32_t NeededDefinition(spv::Op opcode, Words words) {
    if (words.size() > 3 && (opcode == OpExtInst || opcode == OpExtInstWithForwardRefsKHR)) {
      return words[3];
    }
    if (words.size() < 3) return 0;
    if (opcode == OpSwitch) return type_of_[words[1]];
    return opcode == OpConstant || opcode == OpSpecConstant ? words[1] : 0;
  }

  // An unknown instruction has a result if, in its place, it has an id that nothing else defines.
  std::vector<spv_operand_type_t> GuessGrammar(Words words) {
    const auto claim = [&](size_t i) {
      return i < words.size() && words[i] != 0 && words[i] < module_[kBoundWord] &&
             claimed_.insert(words[i]).second;
    };
    if (words.size() > 1 && types_.contains(words[1]) && claim(2)) {
      return {SPV_OPERAND_TYPE_TYPE_ID, SPV_OPERAND_TYPE_RESULT_ID};
    }
    const bool is_among_types = !has_functions_begun_ && words.data() > last_annotation_;
    if (is_among_types && claim(1)) return {SPV_OPERAND_TYPE_RESULT_ID};
    return {};
  }

  void Guess(spv::Op opcode, Words words, const InstructionVisitor& visit) {
    std::vector<spv_parsed_operand_t> operands;
    spv_parsed_instruction_t instruction = {};
    uint16_t next = 1;
    const auto take = [&](spv_operand_type_t type, size_t count = 1) {
      if (next >= words.size()) throw std::runtime_error(OpcodeName(opcode) + " is cut short");
      if (type == SPV_OPERAND_TYPE_TYPE_ID) instruction.type_id = words[next];
      if (type == SPV_OPERAND_TYPE_RESULT_ID) instruction.result_id = words[next];
      const auto size = static_cast<uint16_t>(std::min(count, words.size() - next));
      operands.push_back({});
      operands.back().offset = std::exchange(next, next + size);
      operands.back().num_words = size;
      operands.back().type = type;
    };

    const auto known = GrammarOf(opcode);
    spv_operand_type_t rest = TypeOfRest(opcode);
    for (const spv_operand_type_t type : known ? *known : GuessGrammar(words)) {
      if (next == words.size() && spvOperandIsOptional(type)) break;
      if (type == SPV_OPERAND_TYPE_VARIABLE_ID || type == SPV_OPERAND_TYPE_OPTIONAL_ID) {
        if (type == SPV_OPERAND_TYPE_VARIABLE_ID) rest = SPV_OPERAND_TYPE_ID;
        take(SPV_OPERAND_TYPE_ID);
      } else if (type == SPV_OPERAND_TYPE_LITERAL_STRING) {
        const Words text = words.subspan(next);
        const size_t length = LiteralString(text).size();
        if (length == text.size_bytes()) throw std::runtime_error("a string has no end");
        take(type, length / sizeof(uint32_t) + 1);
      } else {
        take(spvOperandIsVariable(type) ? kUnknownOperand : type);
        if (!IsPlainWord(type)) break;
      }
    }
    while (next < words.size()) take(rest);

    instruction.words = words.data();
    instruction.num_words = static_cast<uint16_t>(words.size());
    instruction.opcode = static_cast<uint16_t>(opcode);
    instruction.operands = operands.data();
    instruction.num_operands = static_cast<uint16_t>(operands.size());
    visit(instruction);
  }

  Words module_;
  StockParser stock_;
  std::string unknown_;
  bool has_unknown_extension_ = false;
  bool has_functions_begun_ = false;
  const uint32_t* last_annotation_ = module_.data();
  // The ids that some instruction is known to define.
  std::unordered_set<uint32_t> claimed_;
  std::unordered_set<uint32_t> types_;
  std::unordered_map<uint32_t, uint32_t> type_of_;
  // What NeededDefinition() may name, by whether the stock parser can read it.
  std::unordered_map<uint32_t, Words> definitions_;
  std::unordered_set<uint32_t> unreadable_;
};

}  // namespace

std::string Parse(Words module, const InstructionVisitor& visit) {
  size_t visited = 0;
  const std::string error = StockParser().Run(module, [&](const spv_parsed_instruction_t& parsed) {
    visit(parsed);
    ++visited;
  });
  if (error.empty()) return {};
  const uint32_t version = module[kVersionWord];
  const uint32_t minor = SPV_SPIRV_VERSION_MINOR_PART(version);
  if (version != SPV_SPIRV_VERSION_WORD(1, minor)) {
    throw std::runtime_error("the header names no version of SPIR-V");
  }
  std::string unknown = PiecewiseParser(module).Run(visited, visit);
  if (version > spvVersionForTargetEnv(kNewestEnvironment))
    return "SPIR-V 1." + std::to_string(minor);
  if (unknown.empty()) throw std::runtime_error(error);
  return unknown;
}

bool DeclaresType(spv::Op opcode, uint32_t type_id, uint32_t result_id) {
  return result_id != 0 && type_id == 0 && opcode != OpString && opcode != OpExtInstImport &&
         opcode != OpLabel && opcode != OpDecorationGroup;
}

}  // namespace spirv_fix_f64
