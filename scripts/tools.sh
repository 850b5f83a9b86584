# shellcheck shell=bash
# Finds the tools that the scripts need, and installs those that are missing.

has_jdk() {
  local version
  version=$("${JAVA_HOME:+$JAVA_HOME/bin/}javac" -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
  [ "${version:-0}" -ge 17 ]
}

has_maven() { command -v mvn > /dev/null; }

has_oclgrind() { command -v oclgrind > /dev/null; }

has_clang() { command -v clang-15 > /dev/null; }

has_lld() { command -v ld.lld-15 > /dev/null; }

has_ocloc() { command -v ocloc > /dev/null; }

rocm_libraries() { compgen -G '/usr/lib/*/amdgcn/bitcode'; }

has_rocm() { rocm_libraries > /dev/null; }

# Programs reach a driver only through the loader, on which Debian's PoCL does not depend.
has_loader() {
  local libraries
  libraries=$(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2> /dev/null) || return 0 # There is no telling.
  [[ $libraries == *libOpenCL.so* ]]
}

has_pocl() {
  has_loader &&
    { grep -qsi pocl "${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"/*.icd || command -v poclcc > /dev/null; }
}

describe() {
  case $1 in
    jdk) echo "a JDK, version 17 or later" ;;
    maven) echo "Apache Maven" ;;
    pocl) echo "PoCL, the OpenCL driver for CPUs, and an OpenCL loader (libOpenCL)" ;;
    oclgrind) echo "Oclgrind" ;;
    clang) echo "Clang 15" ;;
    lld) echo "LLD 15" ;;
    ocloc) echo "ocloc, the offline compiler of Intel's GPU driver" ;;
    rocm) echo "ROCm's device libraries" ;;
  esac
}

in_apt() { grep -q 'Candidate: [0-9]' <<< "$(LC_ALL=C apt-cache policy "$1" 2> /dev/null)"; }

packages_of() {
  case $1 in
    jdk)
      # Each release carries only some versions, and the default of older ones is too old.
      local version
      for version in 17 21 25; do
        if in_apt "openjdk-$version-jdk-headless"; then
          echo "openjdk-$version-jdk-headless"
          return
        fi
      done
      echo default-jdk-headless
      ;;
    pocl) printf '%s\n' pocl-opencl-icd ocl-icd-libopencl1 ;;
    ocloc) echo intel-opencl-icd ;;
    rocm) echo rocm-device-libs ;;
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

apt_get() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get -qq -y -o DPkg::Lock::Timeout=120 --no-install-recommends "$@"
}

can_be_root() { [ "$(id -u)" = 0 ] || command -v sudo > /dev/null; }

# Usage: require TOOL...
require() {
  local tool missing=() packages=()
  for tool in "$@"; do "has_$tool" || missing+=("$tool"); done
  [ ${#missing[@]} -gt 0 ] || return 0

  command -v apt-get > /dev/null || give_up "Install these, then run $0 again:" "${missing[@]}"
  can_be_root || give_up "Install these as root, then run $0 again:" "${missing[@]}"
  apt_get update
  mapfile -t packages < <(for tool in "${missing[@]}"; do packages_of "$tool"; done)
  echo "Installing ${packages[*]}"
  apt_get install "${packages[@]}"

  for tool in "${missing[@]}"; do
    "has_$tool" || give_up "Installed but not found; check PATH and JAVA_HOME:" "$tool"
  done
}

# Where tools from conda-forge go.
own_tools=${XDG_CACHE_HOME:-$HOME/.cache}/kiln-tools

# Usage: from_conda FOLDER [OPTION...] PACKAGE
from_conda() {
  command -v micromamba > /dev/null || return 1
  echo "Installing ${*: -1} in $own_tools/$1" >&2
  micromamba create -q -y --override-channels -c conda-forge -p "$own_tools/$1" "${@:2}" >&2
}

# Usage: find_jdk VERSION. Prints its home.
find_jdk() {
  local home variable=JAVA_HOME_$1_X64
  for home in "${JAVA_HOME:-}" "${!variable:-}" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    "$own_tools/jdk-$1/lib/jvm"; do
    if [ -x "$home/bin/javac" ] && grep -qs "^JAVA_VERSION=\"$1[.\"-]" "$home/release"; then
      echo "$home"
      return
    fi
  done
  return 1
}

# Usage: obtain_jdk VERSION. Prints its home, after installing it if that is needed and possible.
obtain_jdk() {
  find_jdk "$1" && return
  local package=openjdk-$1-jdk-headless
  if command -v apt-get > /dev/null && can_be_root && apt_get update >&2 && in_apt "$package"; then
    echo "Installing $package" >&2
    apt_get install "$package" >&2
  else
    from_conda "jdk-$1" "openjdk=$1"
  fi
  find_jdk "$1"
}
