# shellcheck shell=bash
# Builds the published modules of any commit.

# Usage: build_published FOLDER MAVEN_ARGUMENT...
build_published() {
  local module modules=runtime
  for module in kernels spark; do [ ! -d "$1/$module" ] || modules+=,$module; done
  (cd "$1" && mvn -B -q -Dquick -Dmaven.test.skip=true -pl "$modules" -am "${@:2}")
}

# Usage: build_commit COMMIT FOLDER PHASE
build_commit() {
  rm -rf "$2"
  mkdir -p "$2"
  git archive "$1" | tar -x --no-same-permissions -C "$2"
  build_published "$2" "$3"
}
