// Swaps through pointers, and vectors that lie closer together than Metal would put them.
struct Body { float3 place; };
struct Tagged { float tag; float4 colour; };
struct Pointers { double* values; float3* points; Body* bodies; Tagged* tagged; };
[[vk::push_constant]] Pointers pointers;

void Swap<T>(T* a, T* b) {
  T kept = *a;
  *a = *b;
  *b = kept;
}

[noinline] void SwapPair(double* pair[2]) { Swap(pair[0], pair[1]); }
[noinline] void Set(float3* point, float3 value) { *point = value; }
[noinline] void Reverse(float4* colour) { *colour = (*colour).wzyx; }

[numthreads(1, 1, 1)]
void main() {
  double* pair[2] = { pointers.values, pointers.values + 1 };
  SwapPair(pair);
  Swap(pointers.points, pointers.points + 2);
  Set(pointers.points + 3, float3(-1, -2, -3));
  Swap(pointers.bodies, pointers.bodies + 2);
  Reverse(&pointers.tagged[1].colour);
}
