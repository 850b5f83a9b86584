#!/usr/bin/env bash
# Rebuilds the runtime's two JNI libraries from signals.c. They are committed, so that building Kiln
# needs no C compiler. With Debian 12's Clang and LLD 15.0.6, this gives the committed bytes.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/tools.sh

require jdk clang lld
source=runtime/src/main/c/signals.c
headers=${JAVA_HOME:-$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")}/include
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
touch "$scratch/stdio.h" # jni.h includes it, and uses nothing of it.

for target in amd64:x86_64 aarch64:aarch64; do
  clang-15 --target="${target#*:}-linux-gnu" -std=c11 -Os -Wall -Werror -fPIC -ffreestanding \
    -fvisibility=hidden -fno-stack-protector -nostdlibinc -I"$scratch" -I"$headers" -I"$headers/linux" \
    -DSOURCE_HASH="\"$(sha256sum < $source | cut -c1-64)\"" -c $source -o "$scratch/signals.o"
  library=runtime/src/main/resources/dev/kiln/runtime/opencl/signals-linux-${target%:*}.so
  ld.lld-15 -shared --strip-all -z noexecstack -z now -z relro "$scratch/signals.o" -o "$library"
  chmod -x "$library"
done
