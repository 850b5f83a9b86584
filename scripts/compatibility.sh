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
bin=${JAVA_HOME:+$JAVA_HOME/bin/}
old=$PWD/target/compatibility/$(git rev-parse --verify "$baseline^{commit}")
[ -f "$old/built" ] || { build_commit "$baseline" "$old" package && touch "$old/built"; }
build_published . package
mvn -B -q -N dependency:copy -DoutputDirectory=target/compatibility -Dmdep.stripVersion -Dmdep.stripClassifier \
  -Dartifact=com.github.siom79.japicmp:japicmp:0.27.0:jar:jar-with-dependencies

# Usage: newest_jar MODULE_FOLDER
newest_jar() {
  local jar newest=
  for jar in "$1"/target/kiln-*[0-9T].jar; do [ "$newest" -nt "$jar" ] || newest=$jar; done
  echo "$newest"
}

status=0
for module in runtime kernels spark; do
  [ -d "$old/$module/src/main" ] || continue
  jar=$(newest_jar "$old/$module")
  # The API is what the old jar exports, or without a descriptor, the package of the module's name.
  packages=$("${bin}jar" --describe-module --file "$jar" | sed -n 's/^exports //p' | paste -sd ';')
  "${bin}java" -jar target/compatibility/japicmp.jar --old "$jar" --new "$(newest_jar $module)" \
    --include "${packages:-dev.kiln.$module}" --include-exclusively --ignore-missing-classes \
    --only-incompatible --error-on-binary-incompatibility || status=1
done
exit $status
