#!/usr/bin/env bash
# Builds generated OpenCL C for an AMD and an Intel GPU, with their compilers and without the hardware.
# Usage: scripts/offline.sh [FOLDER...]   The default is the C of the cases, the library and the examples.
set -euo pipefail
. "$(dirname "$0")/tools.sh"

require clang rocm ocloc
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

if [ $# = 0 ]; then
  cd "$(dirname "$0")/.."
  require jdk maven
  mvn -B -q -Dquick -Dmaven.test.skip=true -pl tests,examples -am package
  "${JAVA_HOME:+$JAVA_HOME/bin/}javac" -nowarn -cp tests/target/differential.jar -processorpath tests/target/differential.jar \
    -d "$scratch/cases" tests/src/main/resources/cases/{,*.lib/}*.java
  set -- "$scratch/cases" kernels/target/classes examples/target/classes
fi

# Usage: build FILE
build() {
  local log exact=-cl-fp32-correctly-rounded-divide-sqrt amd=(-cl-std=CL1.2) intel=-cl-std=CL1.2 status=0
  # A launch gives the specialised values. Any will do for a compiler.
  sed -E 's/as_double\(KILN_SPECIAL_[0-9]+\)/4.0/g; s/KILN_SPECIAL_[0-9]+/4/g' "$1" > "$scratch/$$.cl"
  if grep -q KILN_LANES "$1"; then
    amd+=(-DKILN_SUBGROUPS_AMD)
    intel='-cl-std=CL3.0 -DKILN_SUBGROUPS_KHR'
  fi
  log=$(clang-15 -x cl -target amdgcn-amd-amdhsa -mcpu=gfx1030 --rocm-device-lib-path="$(rocm_libraries)" -O2 \
    "${amd[@]}" $exact -c "$scratch/$$.cl" -o "$scratch/$$.o" 2>&1) || { echo "AMD refuses $1: $log"; status=1; }
  # Skylake's GPU, unlike later ones in laptops, has the doubles that some kernels use.
  log=$(ocloc compile -q -device skl -options "$intel $exact" -file "$scratch/$$.cl" -out_dir "$scratch/$$" 2>&1) ||
    { echo "Intel refuses $1: $log"; status=1; }
  return $status
}

export -f build rocm_libraries
export scratch
find "$@" -path '*/META-INF/kiln/*.cl' -print0 > "$scratch/files"
[ -s "$scratch/files" ] || { echo "There is no generated OpenCL C in $*." >&2; exit 2; }
# shellcheck disable=SC2016 # The inner shell expands it.
xargs -0 -n 1 -P "${JOBS:-$(nproc)}" bash -c 'build "$1"' build < "$scratch/files"
echo "$(tr -cd '\0' < "$scratch/files" | wc -c) files build for AMD and for Intel."
