#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) writeonly buffer Outputs { uint outputs[]; };

void main() {
  uint i = gl_LocalInvocationIndex;
  uvec4 ballot = subgroupBallot(i == 2 || i == 5 || (i != 0 && i != 7 && (inputs[i] & 4) != 0));
  // Bits beyond the subgroup do not count.
  uvec4 padded = ballot | uvec4(0, 0, 0, 1);
  uint counts = subgroupBallotBitCount(padded) | subgroupBallotInclusiveBitCount(ballot) << 4;
  counts |= subgroupBallotExclusiveBitCount(ballot) << 8;
  uint ends = subgroupBallotFindLSB(ballot) | subgroupBallotFindMSB(ballot) << 4;
  uint bits = uint(subgroupInverseBallot(ballot)) | uint(subgroupBallotBitExtract(ballot, 7 - i)) << 1;
  outputs[i] = counts | ends << 12 | bits << 20;
}
