// A mesh shader, whose built-in outputs Slang declares as arrays of their own.
StructuredBuffer<double> values;
struct Vertex { float4 position : SV_Position; };
struct Primitive { uint id : SV_PrimitiveID; bool is_culled : SV_CullPrimitive; };

[outputtopology("triangle")]
[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex, out indices uint3 corners[1], out vertices Vertex points[4],
          out primitives Primitive faces[1]) {
  SetMeshOutputCounts(4, 1);
  for (uint at = i; at < 4; at += 2) points[at].position = float4(float(values[at] - values[4]), 0, 0, 1);
  if (i != 0) return;
  corners[0] = uint3(3, 1, 2);
  faces[0].id = 7;
  faces[0].is_culled = values[0] > values[4];
}
