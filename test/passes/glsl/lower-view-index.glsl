// pass: lower-view-index
// The index is read as unsigned, and converted.
// stage: fragment
#version 450
#extension GL_EXT_multiview : require
layout(location = 0) out int view;
void main() { view = gl_ViewIndex - 1; }
