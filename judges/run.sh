#!/usr/bin/env bash
# Runs every outside judge on ../shared: the full sweep, or with --slice the fixed part of it that CI has time for.
# Names of judges narrow it to those. All run even if one fails. judges/install.sh installs what they need.
cd "$(dirname "$0")/.." || exit
all=(
  cases corpus layouts lowerings code-size piglit
  webgpu pictures/run pictures/engines webgl cpu-in-browser
  spirv-reader spirv-writer spirv-draw
  random-programs fuzz spirv-fuzz limits
  minify three babylon bundlers builds playground bundle-size
)
TEPUI_PACKED=$(mktemp -d)
export TEPUI_PACKED
trap 'rm -rf "$TEPUI_PACKED"' EXIT
chosen=() flags=() failed=()
for word in "$@"; do
  if [[ $word == --slice ]]; then flags+=("$word"); else chosen+=("$word"); fi
done
[ ${#chosen[@]} -gt 0 ] || chosen=("${all[@]}")
for judge in "${chosen[@]}"; do
  echo "== $judge"
  start=$SECONDS
  npx tsx "judges/$judge.ts" "${flags[@]}" || failed+=("$judge")
  echo "   $((SECONDS - start)) s"
done
[ ${#failed[@]} -eq 0 ] || { echo "These judges failed: ${failed[*]}" >&2; exit 1; }
