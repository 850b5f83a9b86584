#!/usr/bin/env bash
# Records llama.cpp's answers for LlamaCppTest again. Run it after a change to Sample or Seeded.
# Usage: record.sh PREFIX, where PREFIX holds llama.cpp's include and lib folders, as after
#   micromamba create --override-channels -c conda-forge -p PREFIX 'llama.cpp=9222=cpu*'
set -euo pipefail
prefix=$(cd "$1" && pwd)
cd "$(dirname "$0")/../../.."
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

(cd .. && mvn -B -q -Dquick -DskipTests -pl examples -am package)
java -cp target/examples.jar:target/test-classes dev.kiln.examples.llama.Sample "$work"
g++ src/test/llama/record.cpp -o "$work/record" -I"$prefix/include" -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lllama
for model in "$work"/*.gguf; do
  name=$(basename "$model" .gguf)
  "$work/record" "$model" <"$work/$name.texts" >"$work/answers"
  mv "$work/answers" "src/test/resources/dev/kiln/examples/llama/$name.properties"
done
