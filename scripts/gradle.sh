#!/usr/bin/env bash
# Tests the Gradle snippets of docs/builds.md. Without Gradle on the PATH, it takes conda-forge's.
# Usage: scripts/gradle.sh [MAVEN OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/tools.sh

require jdk maven pocl
PATH+=:$own_tools/gradle/bin
if ! command -v gradle > /dev/null && ! from_conda gradle --no-deps gradle=9.3.1; then
  echo "Install Gradle, or micromamba to fetch it, then run $0 again." >&2
  exit 1
fi
exec mvn -B --no-transfer-progress -Dquick -pl tests/integration -am verify -Dtest=GradleTest -DexcludedGroups= \
  -Dsurefire.failIfNoSpecifiedTests=false "$@"
