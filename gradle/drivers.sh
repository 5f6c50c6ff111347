# shellcheck shell=bash
# The OpenCL drivers that './dev --driver NAME' can run on. Each use_NAME installs its driver into
# .toolchain if need be, and points the loader at that driver alone. './dev' sources this file.

# private_apt FOLDER ARGUMENTS...: apt-get with package lists of its own, which needs no root.
private_apt() {
  local folder=$1
  shift
  mkdir -p "$folder/lists/partial"
  (cd "$folder" && apt-get -qq -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache" \
    -o "APT::Sandbox::User=$(id -un)" "$@")
}

need_conda() { [ -n "$conda" ] || die "installing $1 needs micromamba, mamba or conda"; }

use_pocl() {
  need_conda PoCL
  from_conda pocl pocl-cpu ocl-icd
  export OPENCL_DYLIB_PATH=$tools/pocl/lib/libOpenCL.so.1 OCL_ICD_VENDORS=$tools/pocl/etc/OpenCL/vendors
}

use_intel() {
  need_conda "Intel's CPU runtime"
  from_conda intel intel-opencl-rt
  export OPENCL_DYLIB_PATH=$tools/intel/lib/libOpenCL.so.1 OCL_ICD_VENDORS=$tools/intel/etc/OpenCL/vendors
  # The JVM loads the system's C++ library first, which may be too old for this driver.
  export LD_PRELOAD=$tools/intel/lib/libstdc++.so.6:$tools/intel/lib/libgcc_s.so.1
}

# Installing Mesa's package would add a driver to every program on the system, so it is unpacked.
use_mesa() {
  local folder=$tools/mesa
  have apt-get || die "installing Mesa needs apt-get; or install rusticl yourself, and set OCL_ICD_VENDORS"
  [ -f "$folder/.complete" ] || unpack_mesa "$folder"
  local libraries data
  libraries=$(echo "$folder"/usr/lib/*-linux-gnu)
  # Mesa reads libclc and Clang's headers from fixed places.
  data=$(cat "$folder/.complete")
  # shellcheck disable=SC2086 # It is a list of packages.
  dpkg -s $data >/dev/null 2>&1 || from_system "Mesa's compiler data" "--no-install-recommends $data" "" "" ""
  export OPENCL_DYLIB_PATH=$libraries/libOpenCL.so.1 OCL_ICD_VENDORS=$folder/vendors
  # Mesa 22 offers its CPU device only with the second of these.
  export RUSTICL_ENABLE=llvmpipe LP_CL=1
  export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

unpack_mesa() {
  local folder=$1 packages llvm
  say "unpacking Mesa's rusticl into $folder"
  rm -rf "$folder"
  mkdir -p "$folder/vendors"
  private_apt "$folder" update >&2
  packages=$(private_apt "$folder" install --simulate --reinstall --no-install-recommends \
    mesa-opencl-icd ocl-icd-libopencl1 | awk '$1 == "Inst" { print $2 }')
  # shellcheck disable=SC2086 # It is a list of packages.
  private_apt "$folder" download $packages >&2
  for package in "$folder"/*.deb; do dpkg -x "$package" "$folder"; done
  ls "$folder"/usr/lib/*/libRusticlOpenCL.so.1 >"$folder/vendors/rusticl.icd" || die "this system's Mesa has no rusticl"
  llvm=$(dpkg-deb --field "$folder"/mesa-opencl-icd_*.deb Depends | grep -oE 'libclc-[0-9]+' | head -n 1)
  rm -rf "$folder/lists" "$folder/cache" "$folder"/*.deb
  echo "$llvm libclang-common-${llvm#libclc-}-dev" >"$folder/.complete"
}
