# shellcheck shell=bash
# Finds the tools that ./demo and ./check need, and installs those that are missing.

has_jdk() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
  [ "${version:-0}" -ge 17 ]
}

has_maven() { command -v mvn > /dev/null; }

has_oclgrind() { command -v oclgrind > /dev/null; }

has_clang() { command -v clang-15 > /dev/null; }

has_lld() { command -v ld.lld-15 > /dev/null; }

has_pocl() {
  grep -qsi pocl "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd || command -v poclcc > /dev/null
}

describe() {
  case $1 in
    jdk) echo "a JDK, version 17 or later" ;;
    maven) echo "Apache Maven" ;;
    pocl) echo "PoCL, the OpenCL driver for CPUs" ;;
    oclgrind) echo "Oclgrind" ;;
    clang) echo "Clang 15" ;;
    lld) echo "LLD 15" ;;
  esac
}

package_of() {
  case $1 in
    jdk)
      # Each release carries only some versions, and the default of older ones is too old.
      local version
      for version in 17 21 25; do
        if grep -q 'Candidate: [0-9]' <<< "$(LC_ALL=C apt-cache policy "openjdk-$version-jdk-headless")"; then
          echo "openjdk-$version-jdk-headless"
          return
        fi
      done
      echo default-jdk-headless
      ;;
    pocl) echo pocl-opencl-icd ;;
    clang | lld) echo "$1-15" ;;
    *) echo "$1" ;;
  esac
}

give_up() {
  local tool
  echo "$1" >&2
  shift
  for tool in "$@"; do echo "  - $(describe "$tool")" >&2; done
  exit 1
}

# Usage: require TOOL...
require() {
  local tool missing=() packages=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for tool in "$@"; do "has_$tool" || missing+=("$tool"); done
  [ ${#missing[@]} -gt 0 ] || return 0

  command -v apt-get > /dev/null || give_up "Install these, then run $0 again:" "${missing[@]}"
  if [ "$(id -u)" != 0 ]; then
    command -v sudo > /dev/null || give_up "Install these as root, then run $0 again:" "${missing[@]}"
    as_root=(sudo "${as_root[@]}")
  fi
  "${as_root[@]}" apt-get -qq update
  for tool in "${missing[@]}"; do packages+=("$(package_of "$tool")"); done
  echo "Installing ${packages[*]}"
  "${as_root[@]}" apt-get -qq -y -o DPkg::Lock::Timeout=120 install --no-install-recommends "${packages[@]}"

  for tool in "${missing[@]}"; do
    "has_$tool" || give_up "Installed but not found; check PATH and JAVA_HOME:" "$tool"
  done
}
