# Compiles each permutation of each shader to SPIR-V, and again only when something that it includes has changed.
#   cmake -S . -B build -G Ninja && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(shaders NONE)

find_program(TEPUI tepui REQUIRED)

# add_shader(<output> <source> [<flag>...])
function(add_shader output source)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${source}")
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${output}")
  add_custom_command(
    OUTPUT "${file}"
    COMMAND "${TEPUI}" -c "${source}" -o "${file}" -O -g --target-env=vulkan1.2
            -I "${CMAKE_CURRENT_SOURCE_DIR}/include" -MD -MF "${file}.d" ${ARGN}
    DEPENDS "${source}"
    DEPFILE "${file}.d"
    VERBATIM)
  set_property(TARGET shaders APPEND PROPERTY SOURCES "${file}")
endfunction()

add_custom_target(shaders ALL)
add_shader(mesh.vert.spv shaders/mesh.vert)
add_shader(mesh.frag.spv shaders/mesh.frag)
add_shader(mesh-fog.frag.spv shaders/mesh.frag -DFOG)
