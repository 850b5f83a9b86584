#!/usr/bin/env bash
# Fails if code that was written for the last release would not link or compile with the working tree.
# Exits with 3 if there is nothing to compare with.
# Usage: scripts/compatibility.sh [COMMIT]
set -euo pipefail

# The commit of the last release, 0.1.0.
last_release=b787cae3af2884f9c216d62d0d33e01404d87954

cd "$(dirname "$0")/.."
. scripts/tools.sh
. scripts/published.sh

# Only Kiln implements these, so they may gain abstract methods. No other interface or class may.
kilns_own='^dev[.]kiln[.][^.]+$'

not_checked() {
  echo "Compatibility was NOT checked: $1" >&2
  exit 3
}

broken() {
  printf '%s\n' "$@" >&2
  exit 1
}

jdk() { "${JAVA_HOME:+$JAVA_HOME/bin/}$1" -J-XX:TieredStopAtLevel=1 "${@:2}"; }

# Usage: offers JAR. Prints the module's name, and the lines of its descriptor that users rely on.
offers() {
  jdk jar --describe-module --file "$1" |
    sed -nE 's/^([a-z.]+)@.*/module \1/p; /^(exports|provides|requires .* transitive)/p' | sort
}

# Usage: packages JAR. Prints its API: what it exports to all, or without a descriptor, the package of the module's
# name. Only generated launchers call dev.kiln.spi, and they are rebuilt for each version.
packages() {
  offers "$1" | awk '/^exports/ && $2 != "dev.kiln.spi" { print $2; some = 1 } /^module/ { name = $2 } END { if (!some) print name }'
}

# Usage: demands JAR CLASS... Prints what those who implement the classes, or write the annotations, must supply.
demands() {
  jdk javap -v -protected -cp "$@" | awk -v own="$kilns_own" '
    function flush() { if (pending) print name ":" pending; pending = "" }
    /^[a-z ]*(class|interface) / {
      flush()
      for (i = 1; $i != "class" && $i != "interface"; i++);
      name = $(i + 1)
      sub(/<.*/, "", name)
      open = /^public/ && ($i == "class" || name !~ own || /java.lang.annotation.Annotation/)
      if (open && $i == "interface" && / extends /) print name ": " $0
    }
    /^  [a-z].* abstract .*;$/ { flush(); if (open) pending = $0 }
    /^    AnnotationDefault:/ { pending = "" }
    END { flush() }' | sort
}

baseline=${1:-$last_release}
[ -n "$baseline" ] || not_checked "last_release is empty in $0. To compare with a commit, name it."
if ! commit=$(git rev-parse -q --verify "$baseline^{commit}" 2> /dev/null); then
  [ $# = 0 ] || broken "There is no commit $1."
  [ "$(git rev-parse --is-shallow-repository 2> /dev/null)" != true ] ||
    not_checked "this shallow checkout lacks the last release, $baseline. Run git fetch --unshallow."
  not_checked "this checkout lacks the last release, $baseline. Fetch it, or correct last_release in $0."
fi

inputs=(pom.xml {compiler,processor,runtime,kernels,spark}/{pom.xml,src/main,src/build})
if git diff --quiet "$commit" -- "${inputs[@]}" && [ -z "$(git ls-files -o --exclude-standard -- "${inputs[@]}")" ]; then
  echo "The API is compatible with $baseline: nothing that goes into the published jars has changed."
  exit
fi

require jdk maven
old=$PWD/target/compatibility/$commit
if [ ! -f "$old/packages" ]; then
  build_commit "$commit" "$old" package
  api=
  for jar in "$old"/*/target/kiln-*.jar; do
    # Only Kiln's own modules use the compiler.
    [[ $jar != */compiler/target/* ]] || continue
    cp "$jar" "$old/kiln-$(basename "${jar%/target/*}").jar"
    api+=$(packages "$jar")$'\n'
  done
  printf %s "$api" | paste -sd ';' > "$old/packages"
fi
build_published . package japicmp:cmp -Dreleased.jars="$old" -Dreleased.packages="$(cat "$old/packages")"

version=$(sed -n 's|^  <version>\(.*\)</version>|\1|p' pom.xml)
for released in "$old"/kiln-*.jar; do
  name=$(basename "$released" .jar)
  jar=${name#kiln-}/target/$name-$version.jar
  [ -f "$jar" ] || broken "$name is gone."
  lost=$(comm -23 <(offers "$released") <(offers "$jar"))
  [ -z "$lost" ] || broken "The module of $name has lost:" "$lost"
  mapfile -t classes < <(jdk jar --list --file "$released" | grep -E "^($(tr ';' '|' < "$old/packages"))/[^/-]+\.class$" |
    sed '/KilnProvider/d; s/\.class$//' | grep -Fxf <(jdk jar --list --file "$jar" | sed 's/\.class$//'))
  before=$(demands "$released" "${classes[@]}")
  after=$(demands "$jar" "${classes[@]}")
  added=$(comm -13 <(echo "$before") <(echo "$after"))
  [ -z "$added" ] || broken "Users of $name would have to supply these. Give each a default:" "$added"
done
echo "The API is compatible with $baseline. Each module's target/japicmp lists what has changed."
