#!/usr/bin/env bash
# Runs every outside judge on ../shared: the full sweep, or with --slice the fixed part of it that CI has time for.
# All of them run even if one fails. judges/install.sh installs what they need.
cd "$(dirname "$0")/.." || exit
failed=()
for judge in cases corpus code-size random-programs layouts lowerings piglit webgpu pictures/run pictures/engines webgl spirv-reader spirv-writer spirv-draw spirv-fuzz; do
  echo "== $judge"
  start=$SECONDS
  npx tsx "judges/$judge.ts" "$@" || failed+=("$judge")
  echo "   $((SECONDS - start)) s"
done
[ ${#failed[@]} -eq 0 ] || { echo "These judges failed: ${failed[*]}" >&2; exit 1; }
