#version 450
#extension GL_EXT_buffer_reference : require
struct Item {
  dvec3 position;
  dmat2x3 frame;
  float weight;
};
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node {
  Node next;
  dvec2 value;
};
layout(binding = 0, row_major) uniform Settings {
  dmat3x2 turn;
  double steps[2];
};
layout(binding = 1) buffer Items { Item items[]; };
layout(push_constant) uniform Push {
  Node node;
  int i;
};
shared dvec4 scratch[2];
const dvec2 kTable[2] = {dvec2(1, 2), dvec2(3, 4)};

void Bump(inout dvec3 v) { v.zx += kTable[i]; }

void main() {
  Item item = items[i];
  Bump(item.position);
  item.frame = transpose(turn) * steps[i];
  scratch[i][i] = turn[i][1] + node.next.value[i];
  items[0] = item;
  items[1].frame[i].y = scratch[0].w;
}
