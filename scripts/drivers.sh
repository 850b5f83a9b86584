#!/usr/bin/env bash
# Runs the tests of faults in drivers on Intel's CPU runtime and on PoCL 7.1. It installs both from
# conda-forge in a folder of its own, for which it needs micromamba. Intel's is under Intel's licence.
# Last, it runs some cases as a laptop's GPU would, on the system's PoCL with features hidden.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/tools.sh

require jdk maven pocl
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
for package in intel-opencl-rt pocl-cpu=7.1; do
  name=${package%=*}
  home=$own_tools/$name
  [ -d "$home/etc/OpenCL" ] || from_conda "$name" "$package" || { echo "Cannot install $package with micromamba." >&2; exit 3; }
  (
    export OCL_ICD_VENDORS=$home/etc/OpenCL/vendors LD_PRELOAD=$home/lib/libstdc++.so.6
    mvn -B -q -Dquick -pl tests -am package -Dsurefire.failIfNoSpecifiedTests=false \
      -Dtest='ProcessTest#theDriverLeaves*,ImageTest#samplersFollow*+aLoopSamples*,ProgramTest#itemsPartWays*'
    "$java" -jar tests/target/differential.jar cases Wraps Masks ManyArguments Groups --device opencl
  )
done
"$java" -Dkiln.emulate=all -jar tests/target/differential.jar cases Basics Atomic --device opencl
