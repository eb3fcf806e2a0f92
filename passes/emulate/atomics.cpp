// The rules for atomics, which work only where the module has 64-bit integer atomics.
#include <tuple>

#include "passes/emulate/rules.h"

namespace spirv_fix_f64::emulate {
namespace {

void CheckCapability(const Rewrite& rewrite) {
  if (rewrite.module.doubles_are_int64()) return;
  rewrite.module.Refuse(rewrite.site,
                        "an atomic on a double needs 64-bit integer atomics, and the module does "
                        "not declare Int64Atomics");
}

// A pointer into a buffer cannot be passed to a function, so the function makes it again.
struct Recipe {
  // The words that it needs for that.
  Ids arguments;
  // What else tells one recipe from another.
  Ids description;
  std::function<uint32_t(Ids::const_iterator parameters)> make;
};

std::optional<Recipe> RecipeFor(const Rewrite& rewrite, uint32_t pointer) {
  EmulatedModule& module = rewrite.module;
  Values& values = rewrite.values;
  const uint32_t type = module.TypeIdOf(pointer);
  const Place place = rewrite.memory.PlaceOf(pointer);
  if (place.storage == spv::StorageClass::PhysicalStorageBuffer) {
    const uint32_t address = module.Emit(OpConvertPtrToU, module.double_type(), {pointer});
    return Recipe{IdsOf(values.UnpackDouble(address)), {type}, [&, type](auto parameters) {
                    const auto bits = FromIds<F64>({parameters, parameters + 2});
                    return module.Emit(OpConvertUToPtr, type, {values.PackDouble(bits)});
                  }};
  }
  if (module.definition(place.root).opcode() != OpVariable || place.root_type != 0 ||
      place.storage == spv::StorageClass::Function) {
    return std::nullopt;
  }
  // 0 stands for a computed index.
  Ids chain = {place.root};
  Ids arguments;
  for (const uint32_t index : place.path) {
    chain.push_back(module.ConstantValue(index) ? index : 0);
    if (chain.back() == 0) arguments.push_back(IdOf(values.Index(index)));
  }
  Ids description = chain;
  description.push_back(place.non_uniform ? 1 : 0);
  return Recipe{arguments, description, [&module, type, chain, place](auto parameters) {
                  Ids operands;
                  for (const uint32_t id : chain) operands.push_back(id != 0 ? id : *parameters++);
                  const uint32_t id = module.Execute(OpAccessChain, type, IdOperands(operands));
                  if (place.non_uniform) module.Decorate(id, spv::Decoration::NonUniform);
                  return id;
                }};
}

// Compares and exchanges until nobody has come between, and returns the value it replaced.
F64 UpdateInLoop(const Rewrite& rewrite, uint32_t pointer, F64 (*combine)(F64, F64), F64 operand) {
  EmulatedModule& module = rewrite.module;
  Values& values = rewrite.values;
  const uint32_t scope = rewrite.Argument(1);
  const uint32_t semantics = rewrite.Argument(2);
  const uint32_t relaxed =
      module.WordConstant(module.ConstantValue(semantics).value_or(0) &
                          static_cast<uint32_t>(spv::MemorySemanticsMask::Volatile));
  const auto atomic = [&](spv::Op opcode, const Ids& operands) {
    return values.UnpackDouble(module.Execute(opcode, module.double_type(), IdOperands(operands)));
  };
  using State = std::tuple<F64, Flag>;
  return std::get<F64>(While(
      State(atomic(OpAtomicLoad, {pointer, scope, relaxed}), true),
      [](State state) { return std::get<Flag>(state); },
      [&](State state) {
        const F64 expected = std::get<F64>(state);
        const F64 seen =
            atomic(OpAtomicCompareExchange,
                   {pointer, scope, semantics, relaxed,
                    values.PackDouble(combine(expected, operand)), values.PackDouble(expected)});
        const Flag differs = seen.high != expected.high;
        return State(seen, differs || seen.low != expected.low);
      }));
}

Rule Update(F64 (*combine)(F64, F64)) {
  return [combine](const Rewrite& rewrite) {
    CheckCapability(rewrite);
    EmulatedModule& module = rewrite.module;
    std::optional<Recipe> recipe = RecipeFor(rewrite, rewrite.Argument(0));
    if (!recipe || rewrite.result_type().size() != 1) {
      module.Refuse(rewrite.site,
                    "its pointer is not an access chain from a global variable; inline the "
                    "function with --inline-entry-points-exhaustive");
    }
    recipe->description.insert(
        recipe->description.begin(),
        {static_cast<uint32_t>(rewrite.site.opcode()), rewrite.Argument(1), rewrite.Argument(2)});
    Ids call = IdsOf(rewrite.Unpack(3)[0]);
    call.insert(call.end(), recipe->arguments.begin(), recipe->arguments.end());

    const uint32_t function = module.emitter().SharedFunction(
        module.emitter().FunctionKey(recipe->description), Ids(call.size(), module.WordType()),
        module.double_type(), [&](const Ids& parameters) {
          const uint32_t pointer = recipe->make(parameters.begin() + 2);
          const F64 old = UpdateInLoop(rewrite, pointer, combine, FromIds<F64>(parameters));
          return Ids{rewrite.values.PackDouble(old)};
        });
    call.insert(call.begin(), function);
    rewrite.Return(module.Execute(OpFunctionCall, module.double_type(), IdOperands(call)));
  };
}

}  // namespace

Rules AtomicRules() {
  return {
      {OpAtomicLoad, CheckCapability},
      {OpAtomicStore, CheckCapability},
      {OpAtomicExchange, CheckCapability},
      {OpAtomicFAddEXT, Update([](F64 a, F64 b) { return a + b; })},
      {OpAtomicFMinEXT, Update([](F64 a, F64 b) -> F64 { return MinNumber(a, b); })},
      {OpAtomicFMaxEXT, Update([](F64 a, F64 b) -> F64 { return MaxNumber(a, b); })},
  };
}

}  // namespace spirv_fix_f64::emulate
