// Pointers to vectors of doubles, which are kept in memory, passed to a function and stepped from.
struct Body { double3 position; double history[2]; };
struct Pointers { double3* vectors; Body* bodies; double3** kept; };
[[vk::push_constant]] Pointers pointers;

[noinline] void MarkNext(double3* vector) { vector[1].y = -1; }

[numthreads(1, 1, 1)]
void main() {
  Body first = pointers.bodies[0];
  pointers.bodies[1] = first;
  pointers.vectors[2] = first.position;
  *pointers.kept = &pointers.bodies[1].position;
  MarkNext(pointers.vectors);
  MarkNext(&pointers.bodies[0].position);
}
