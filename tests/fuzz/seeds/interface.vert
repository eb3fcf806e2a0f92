#version 450
layout(location = 0) in dvec3 position;
layout(location = 2) in dmat2 turn;
layout(location = 0) out Block {
  flat dvec4 wide;
  flat double narrow[2];
} block;

void main() {
  block.wide = dvec4(position, 1);
  block.narrow[gl_VertexIndex] = (turn * position.xy).x;
  gl_Position = vec4(block.wide);
}
