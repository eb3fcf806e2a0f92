// The rules that move numbers about without computing.
#include "passes/emulate/rules.h"

namespace spirv_fix_f64::emulate {
namespace {

Doubles Concatenate(const Rewrite& rewrite, uint32_t count) {
  Doubles all;
  for (uint32_t i = 0; i < count; ++i) {
    for (const F64 component : rewrite.Unpack(i)) all.push_back(component);
  }
  return all;
}

// A vector can be built from shorter vectors, but an array only from its elements.
void Construct(const Rewrite& rewrite) {
  if (!rewrite.module.subject().Is(rewrite.result_type())) return;
  rewrite.Return(Concatenate(rewrite, rewrite.ArgumentCount()));
}

// Through the components, so that constants fold and nothing is packed only to be unpacked.
void Extract(const Rewrite& rewrite) {
  const Type& source = rewrite.ArgumentType(0);
  if (!rewrite.module.subject().Is(source)) return;
  uint32_t first = rewrite.Argument(1) * rewrite.module.type(source.element).size();
  if (rewrite.ArgumentCount() > 2) first += rewrite.Argument(2);
  rewrite.Return(rewrite.Unpack(0).Slice(first, rewrite.result_type().size()));
}

void Shuffle(const Rewrite& rewrite) {
  const Doubles all = Concatenate(rewrite, 2);
  Doubles results;
  for (uint32_t i = 2; i < rewrite.ArgumentCount(); ++i) {
    // 0xFFFFFFFF asks for any value.
    results.push_back(all[rewrite.Argument(i) % all.size()]);
  }
  rewrite.Return(results);
}

// In these two, the index alone may be what is emulated.
void ExtractDynamic(const Rewrite& rewrite) {
  if (!rewrite.module.subject().Is(rewrite.result_type())) return CutToWords(rewrite, 1);
  const Doubles vector = rewrite.Unpack(0);
  rewrite.Return(Doubles{Choose(vector, rewrite.values.Index(rewrite.Argument(1)))});
}

void InsertDynamic(const Rewrite& rewrite) {
  if (!rewrite.module.subject().Is(rewrite.result_type())) return CutToWords(rewrite, 2);
  Doubles vector = rewrite.Unpack(0);
  const F64 inserted = rewrite.Unpack(1)[0];
  const U32 index = rewrite.values.Index(rewrite.Argument(2));
  for (uint32_t i = 0; i < vector.size(); ++i) vector[i] = Select(index == i, inserted, vector[i]);
  rewrite.Return(vector);
}

// Before SPIR-V 1.4 one condition cannot select between vectors or arrays.
void SelectEach(const Rewrite& rewrite) {
  const auto conditions = rewrite.values.Components(rewrite.Argument(0));
  Doubles results = rewrite.Unpack(1);
  const Doubles others = rewrite.Unpack(2);
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = Select(ValueOf<Flag>(conditions[i % conditions.size()]), results[i], others[i]);
  }
  rewrite.Return(results);
}

}  // namespace

Rules CompositeRules() {
  Rules rules = {
      {kOpFreezeKHR, Keep},
      {kOpPoisonKHR, Keep},
      {OpCompositeConstruct, Construct},
      {OpCompositeExtract, Extract},
      {OpVectorShuffle, Shuffle},
      {OpVectorExtractDynamic, ExtractDynamic},
      {OpVectorInsertDynamic, InsertDynamic},
      {OpSelect, SelectEach},
  };
  for (const spv::Op opcode :
       {OpUndef, OpVariable, OpUntypedVariableKHR, OpLoad, OpStore, OpPhi, OpFunctionCall,
        OpReturnValue, OpCopyObject, OpCompositeInsert, OpCompositeConstructReplicateEXT}) {
    rules[opcode] = Keep;
  }
  return rules;
}

}  // namespace spirv_fix_f64::emulate
