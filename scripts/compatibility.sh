#!/usr/bin/env bash
# Fails if code that was compiled against the last release would not link with the working tree.
# Usage: scripts/compatibility.sh [COMMIT]
set -euo pipefail

# The commit of the last release.
last_release=

cd "$(dirname "$0")/.."
. scripts/tools.sh
. scripts/published.sh

baseline=${1:-$last_release}
if [ -z "$baseline" ]; then
  echo "Nothing is released yet. To compare with a commit, name it."
  exit
fi
require jdk maven
old=$PWD/target/compatibility/$(git rev-parse --verify "$baseline^{commit}")
if [ ! -f "$old/packages" ]; then
  build_commit "$baseline" "$old" package
  api=
  for jar in "$old"/*/target/kiln-*.jar; do
    module=$(basename "${jar%/target/*}")
    cp "$jar" "$old/kiln-$module.jar"
    # The API is what the jar exports, or without a descriptor, the package of the module's name.
    exports=$("${JAVA_HOME:+$JAVA_HOME/bin/}jar" --describe-module --file "$jar" | sed -n 's/^exports //p')
    api+=${exports:-dev.kiln.$module}$'\n'
  done
  printf %s "$api" | paste -sd ';' > "$old/packages"
fi
build_published . package japicmp:cmp -Dreleased.jars="$old" -Dreleased.packages="$(cat "$old/packages")"
echo "The API is compatible with $baseline. Each module's target/japicmp lists what has changed."
