#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_basic : require
// Builds a list from the input, sorts it by relinking its nodes, reverses it, and writes it out after each step.
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { uint value; Node next; };
layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(binding = 0) readonly buffer Input { uint values[]; };
layout(binding = 2) buffer Addresses { Word source; Word results; Node scratch; };

Word cursor;
Node none = Node(0ul);

bool isNull(Node node) { return uvec2(node) == uvec2(0); }

void insert(inout Node head, Node node) {
  if (isNull(head) || node.value < head.value) {
    node.next = head;
    head = node;
    return;
  }
  Node before = head;
  while (!isNull(before.next) && before.next.value <= node.value) before = before.next;
  node.next = before.next;
  before.next = node;
}

Node reversed(Node list) {
  Node done = none;
  while (!isNull(list)) {
    Node rest = list.next;
    list.next = done;
    done = list;
    list = rest;
  }
  return done;
}

void write(Node list) {
  for (; uint64_t(list) != 0; list = list.next) {
    cursor.value = list.value;
    cursor += 1;
  }
}

void main() {
  cursor = results;
  // This id is 0. Without it lavapipe takes the addresses for uniform, and follows them even where no invocation is active.
  Node first = scratch + 2 + gl_SubgroupInvocationID, head = none;
  for (int i = 0; i < 16; i++) {
    first[i].value = values[i];
    insert(head, first[i]);
  }
  write(head);
  head = reversed(head);
  write(head);
  cursor.value = head.next.next.next.value;
  cursor[1].value = uint(head - first);
  cursor[2].value = uint(first - head.next);
  (cursor + 4 + (-1)).value = uint(uint64_t(Node(0ul) + 1));
}
