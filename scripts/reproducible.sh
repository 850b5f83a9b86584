#!/usr/bin/env bash
# Builds HEAD twice, with other folders, time zones, languages and file modes, and compares the jars.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/tools.sh
. scripts/published.sh

require jdk maven
work=$PWD/target/reproducible
build_commit HEAD "$work/first" verify
(
  umask 002
  export TZ=Asia/Tokyo JAVA_TOOL_OPTIONS='-Duser.language=tr -Duser.country=TR'
  build_commit HEAD "$work/the second" verify
)
(cd "$work/first" && sha256sum ./*/target/*.jar) | (cd "$work/the second" && sha256sum --check)
