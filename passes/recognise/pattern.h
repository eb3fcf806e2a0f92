// Spells a formula of SPIR-V instructions, and tells whether a value is computed by it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "ir/module.h"

namespace spirv_fix_f64 {

// Copies of one Pattern stand for one value, wherever they appear.
class Pattern {
 public:
  // Any value.
  Pattern() : Pattern(Node()) {}
  // A constant float or integer, or a vector of it. NOLINTNEXTLINE(google-explicit-constructor)
  Pattern(double constant) : Pattern(Node{constant, spv::Op::OpNop, 0, {}}) {}

  // An OpPhi has only its values as operands.
  static Pattern Op(spv::Op opcode, std::vector<Pattern> operands) {
    return Pattern(Node{std::nullopt, opcode, 0, std::move(operands)});
  }
  static Pattern Glsl(uint32_t number, std::vector<Pattern> operands) {
    return Pattern(Node{std::nullopt, spv::Op::OpExtInst, number, std::move(operands)});
  }

 private:
  friend class Matcher;

  struct Node {
    std::optional<double> constant;
    spv::Op opcode = spv::Op::OpNop;
    uint32_t glsl_number = 0;
    std::vector<Pattern> operands;
  };

  explicit Pattern(Node node) : node_(std::make_shared<const Node>(std::move(node))) {}

  std::shared_ptr<const Node> node_;
};

// Remembers what each pattern has matched, from one call to the next.
class Matcher {
 public:
  explicit Matcher(const Module& module) : module_(module) {}

  // Where the order of two operands does not matter, the first order that matches is taken.
  bool Matches(uint32_t id, const Pattern& pattern);
  // The value that a pattern has matched.
  uint32_t operator[](const Pattern& pattern) const { return ids_.at(pattern.node_); }

 private:
  bool MatchesAll(const Ids& ids, const std::vector<Pattern>& patterns);

  const Module& module_;
  std::map<std::shared_ptr<const Pattern::Node>, uint32_t> ids_;
};

// CubeCL 0.10 passes the condition of a select through a variable, which it stores just before.
// Gives what such a load reads, and any other value as it is.
uint32_t StoredCondition(const Module& module, uint32_t id);

}  // namespace spirv_fix_f64
