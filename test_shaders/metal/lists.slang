// Pointers as values: passed, returned, compared, null, and the operand of an atomic.
struct Node { double value; Node* next; };
struct Pointers { Node* first; Node* second; double* results; Atomic<uint>* count; };
[[vk::push_constant]] Pointers pointers;
groupshared double2 pairs[2];

[noinline] Node* Larger(Node* a, Node* b) { return a.value > b.value ? a : b; }
[noinline] void Link(Node* a, Node* b) { a.next = b; }
[noinline] double* At(double* values, int i) { return values + i; }
[noinline] bool AreSame(Node* a, Node* b) { return a == b; }

[noinline] double Sum(Node* node) {
  double sum = 0;
  for (; node != nullptr; node = node.next) sum += node.value;
  return sum;
}

[noinline] void SetNext(Ptr<double2, Access.ReadWrite, AddressSpace.GroupShared> pair) {
  pair[1] = double2(5, 6);
}

[numthreads(1, 1, 1)]
void main() {
  Node* larger = Larger(pointers.first, pointers.second);
  Link(pointers.first, pointers.second);
  *At(pointers.results, 0) = larger.value;
  *At(pointers.results, 1) = Sum(pointers.first);
  *At(pointers.results, 2) = Sum(pointers.second.next);
  *At(pointers.results, 3) = AreSame(larger, pointers.first) ? 1 : 2;
  *At(pointers.results, 4) = double((uint64_t)&pointers.results[3] - (uint64_t)pointers.results);
  SetNext(__getAddress(pairs[0]));
  *At(pointers.results, 5) = pairs[1].y;
  *(double*)((uint64_t)pointers.results + 48) = 7;
  Node last = { 9, nullptr };
  *pointers.first[0].next = last;
  pointers.count.add(3);
}
