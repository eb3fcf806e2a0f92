#include "ir/code.h"

#include <algorithm>
#include <map>
#include <memory>
#include <unordered_set>

#include "ir/variables.h"

namespace spirv_fix_f64 {
namespace {

using enum spv::Op;

bool IsLocalValue(const Instruction& definition) {
  if (definition.opcode() == OpVariable) {
    return spv::StorageClass(WordOf(definition, 0)) == spv::StorageClass::Function;
  }
  return definition.type_id() != 0 && definition.opcode() != OpFunction &&
         !spvOpcodeIsConstant(definition.opcode());
}

// Gives `function` a parameter for each value of another function that it uses. Returns the values.
Ids Capture(Module& module, Function& function) {
  std::unordered_set<uint32_t> own;
  function.ForEachInst(
      [&](const Instruction* instruction) { own.insert(instruction->result_id()); });
  Ids values;
  Ids signature = {function.type_id()};
  std::map<uint32_t, uint32_t> parameters;
  const auto capture = [&](uint32_t* id) {
    if (own.contains(*id) || !IsLocalValue(module.definition(*id))) return;
    uint32_t& parameter = parameters[*id];
    if (parameter == 0) {
      parameter = module.NewId();
      values.push_back(*id);
      signature.push_back(module.TypeIdOf(*id));
      function.AddParameter(module.Make(OpFunctionParameter, signature.back(), parameter, {}));
    }
    *id = parameter;
  };
  for (BasicBlock& block : function) {
    for (Instruction& instruction : block) instruction.ForEachInId(capture);
  }
  function.DefInst().SetInOperand(1, {module.DeclareOnce(OpTypeFunction, 0, signature)});
  return values;
}

uint32_t VoidType(Module& module) {
  return module.definition(WordOf(*module.entry_points().front(), 1)).type_id();
}

}  // namespace

std::vector<Site> FindSites(const Module& module,
                            const std::function<bool(const Instruction&)>& is_wanted) {
  std::vector<Site> sites;
  for (Function& function : module.functions()) {
    function.ForEachInst([&](Instruction* instruction) {
      if (is_wanted(*instruction)) sites.push_back({&function, instruction});
    });
  }
  return sites;
}

Site StartOfEntryPoint(const Module& module) {
  const uint32_t id = WordOf(*module.entry_points().front(), 1);
  Function& function =
      *std::find_if(module.functions().begin(), module.functions().end(),
                    [&](const Function& other) { return other.result_id() == id; });
  return {&function, &FirstAfterVariables(function)};
}

Path Path::operator+(const Ids& more) const {
  Path longer = *this;
  longer.indices.insert(longer.indices.end(), more.begin(), more.end());
  return longer;
}

Path PathOf(const Module& module, uint32_t pointer) {
  Path path = {pointer};
  while (true) {
    const Instruction& step = module.definition(path.root);
    if (!IsAccessChain(step) && step.opcode() != OpCopyObject) return path;
    const Ids operands = OperandsOf(step);
    path = Path{operands.front(), {operands.begin() + 1, operands.end()}} + path.indices;
  }
}

bool IsAggregate(const Type& type) { return type.opcode == OpTypeStruct || type.is_array(); }

std::optional<uint32_t> PartCount(const Module& module, uint32_t type) {
  const Type& whole = module.type(type);
  if (whole.opcode == OpTypeStruct) return module.definition(type).NumInOperands();
  if (whole.is_matrix()) return whole.columns;
  return whole.is_array() ? module.ConstantValue(whole.length) : std::nullopt;
}

uint32_t FirstIndexOf(const Instruction& instruction) {
  if (instruction.opcode() == OpPtrAccessChain ||
      instruction.opcode() == OpInBoundsPtrAccessChain) {
    return 2;
  }
  return IsAccessChain(instruction) ? 1 : 0;
}

uint32_t PointerCount(const Instruction& instruction) {
  if (instruction.opcode() == OpCopyMemory) return 2;
  return instruction.opcode() == OpLoad || instruction.opcode() == OpStore ? 1 : 0;
}

uint32_t Code::Add(spv::Op opcode, uint32_t type, const Ids& operands) {
  return site_.instruction
      ->InsertBefore(module_.Make(opcode, type, TypedOperands(opcode, operands)))
      ->result_id();
}

uint32_t Code::Variable(uint32_t type) {
  constexpr auto kStorage = spv::StorageClass::Function;
  return Code(module_, {site_.function, &*site_.function->begin()->begin()})
      .Add(OpVariable, module_.PointerType(kStorage, type), {static_cast<uint32_t>(kStorage)});
}

uint32_t Code::Address(const Path& path, uint32_t type) {
  if (path.indices.empty()) return path.root;
  Ids operands = path.indices;
  operands.insert(operands.begin(), path.root);
  return Add(OpAccessChain, module_.PointerType(module_.TypeOf(path.root).storage, type), operands);
}

uint32_t Code::Load(const Path& path, uint32_t type) {
  return Add(OpLoad, type, {Address(path, type)});
}

void Code::Store(const Path& path, uint32_t value) {
  Add(OpStore, 0, {Address(path, module_.TypeIdOf(value)), value});
}

void Code::ComputeAs(uint32_t type) {
  Instruction& site = *site_.instruction;
  if (type == site.type_id()) return;
  const Instruction* result =
      site.InsertBefore(module_.Make(site.opcode(), type, {site.begin() + 2, site.end()}));
  site.SetOpcode(OpBitcast);
  site.SetInOperands(IdOperands({result->result_id()}));
}

void Code::Loop(const Range& range, const std::function<void(Code&, uint32_t)>& body) {
  const uint32_t void_type = VoidType(module_);
  const uint32_t word = module_.WordType();
  auto function = std::make_unique<Function>(
      module_.Make(OpFunction, void_type, TypedOperands(OpFunction, {0, 0})));
  const auto add_block = [&](uint32_t label, spv::Op end, const Ids& operands) {
    auto block = std::make_unique<BasicBlock>(module_.Make(OpLabel, 0, label, {}));
    block->AddInstruction(module_.Make(end, 0, IdOperands(operands)));
    const Site last = {function.get(), &*block->begin()};
    function->AddBasicBlock(std::move(block));
    return Code(module_, last);
  };
  const uint32_t entry = module_.NewId();
  const uint32_t header = module_.NewId();
  const uint32_t inside = module_.NewId();
  const uint32_t latch = module_.NewId();
  const uint32_t merge = module_.NewId();

  Code start = add_block(entry, OpBranch, {header});
  const uint32_t counter = start.Variable(word);
  start.Store({counter}, range.first);
  Code test = add_block(header, OpBranchConditional, {0, inside, merge});
  const uint32_t goes_on = test.Add(OpULessThan, module_.ScalarType(Scalar::kBool),
                                    {test.Load({counter}, word), range.end});
  test.Add(OpLoopMerge, 0, {merge, latch, 0});
  test.site_.instruction->SetInOperand(0, {goes_on});
  Code round = add_block(inside, OpBranch, {latch});
  body(round, round.Load({counter}, word));
  Code next = add_block(latch, OpBranch, {header});
  next.Store({counter}, next.Add(OpIAdd, word, {next.Load({counter}, word), range.step}));
  add_block(merge, OpReturn, {});
  function->SetFunctionEnd(module_.Make(OpFunctionEnd, 0, {}));

  Ids call = Capture(module_, *function);
  call.insert(call.begin(), function->result_id());
  module_.AddFunction(std::move(function));
  Add(OpFunctionCall, void_type, call);
}

void Code::ForEachLeaf(uint32_t type, const Ids& indices, const LeafVisitor& visit, bool unroll) {
  const auto enter = [&](Code& code, uint32_t part, uint32_t index) {
    Ids longer = indices;
    longer.push_back(index);
    code.ForEachLeaf(part, longer, visit, unroll);
  };
  const Type& whole = module_.type(type);
  const auto count = PartCount(module_, type);
  if (count && (unroll || whole.opcode == OpTypeStruct)) {
    for (uint32_t i = 0; i < *count; ++i) {
      enter(*this, module_.PartType(type, i), module_.WordConstant(i));
    }
  } else if (whole.opcode == OpTypeArray) {
    Loop({module_.WordConstant(0), whole.length, module_.WordConstant(1)},
         [&](Code& code, uint32_t index) { enter(code, whole.element, index); });
  } else {
    visit(*this, indices, type);
  }
}

}  // namespace spirv_fix_f64
