#!/usr/bin/env bash
# Runs every outside judge on ../shared: the full sweep, or with --slice the fixed part of it that CI has time for.
# Names of judges narrow it to those. All run even if one fails. judges/install.sh installs what they need.
cd "$(dirname "$0")/.." || exit

# Two run at a time, so the longest come first.
all=(
  piglit programs random-programs package tour babylon three wgsl-pictures pictures/run code-size playground minify cpu-in-browser webgl corpus wgsl-corpus
  wgsl-execution wgsl-spirv
  spirv-reader spirv-writer buffer-references vulkan-corpus vulkan-extensions spirv-fuzz fuzz bundlers fallback builds bazel variants glslc-flags cooperative-matrices outputs bundle-size pictures/engines pictures/primitives
  floats special-floats limits wgsl-validation cases faults meaning wgpu layouts lowerings emulations webgpu ir-round-trip depth-levels spirv-draw spirv-pipelines wgsl-analyses javascript-target prove
  races jest shadertoy shader-text particles runtime device-needs libraries
)
chosen=() slice=
for word in "$@"; do
  if [[ $word == --slice ]]; then slice=$word; else chosen+=("$word"); fi
done
[ ${#chosen[@]} -gt 0 ] || chosen=("${all[@]}")

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# All judges share one installation of the packed package, which is made before any starts.
export TEPUI_PACKED=${TEPUI_PACKED:-$scratch}
node_modules/.bin/tsx judges/packed.ts || exit
export scratch slice

# Bundled, a judge starts seconds sooner than under a loader, and the compiler in it is faster.
start() {
  [ ! -f "judges/$1.sh" ] || exec "judges/$1.sh"
  rm -rf "judges/dist/$1"
  node_modules/.bin/esbuild "main=judges/$1.ts" --outdir="judges/dist/$1" --out-extension:.js=.mjs \
    --bundle --splitting --format=esm --platform=node --packages=external --log-level=error &&
    exec node "judges/dist/$1/main.mjs" $slice
}

judge() {
  local output status start=$SECONDS
  output=$(start "$1" 2>&1)
  status=$?
  # Native drivers run in the judges' processes, and now and then one crashes. That is no verdict, unless it recurs.
  if [ $status -gt 128 ]; then
    echo "$1 died of signal $((status - 128)), and runs once more"
    output=$(start "$1" 2>&1)
    status=$?
  fi
  [ $status -eq 0 ] || echo "$1" >>"$scratch/failed"
  printf '== %s, %d s\n%s\n' "$1" $((SECONDS - start)) "$output"
}
export -f start judge
printf '%s\n' "${chosen[@]}" | xargs -P 2 -I {} bash -c 'judge {}' || exit

[ ! -s "$scratch/failed" ] || { echo 'These judges failed:' $(cat "$scratch/failed") >&2; exit 1; }
