#!/usr/bin/env bash
# Installs the outside judges and the benchmark's native peers: Mesa's software drivers, the Khronos tools and Bazel from
# conda-forge, under $TEPUI_JUDGES (by default .judges), and from Debian the loaders that find them, and Chromium.
set -euo pipefail
prefix=${TEPUI_JUDGES:-$(dirname "$0")/../.judges}

packages=(libvulkan1 libvulkan-dev libegl1 gcc chromium cmake ninja-build mesa-vulkan-drivers)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${packages[@]}"
fi

if [ ! -x "$prefix/bin/glslc" ] || [ ! -d "$prefix/include/vulkan" ]; then
  command -v micromamba >/dev/null || { echo 'judges/install.sh needs micromamba on the PATH' >&2; exit 1; }
  micromamba create -y -q -p "$(realpath -m "$prefix")" -c conda-forge 'mesalib=26.2' glslang spirv-tools shaderc \
    libvulkan-headers
fi

# Bazel brings a Java of its own, so it gets a prefix of its own.
if [ ! -x "$prefix/bazel/bin/bazel" ]; then
  micromamba create -y -q -p "$(realpath -m "$prefix/bazel")" -c conda-forge 'bazel<8'
fi

npm ci --prefix "$(dirname "$0")"
