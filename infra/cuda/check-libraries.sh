#!/bin/sh
# Checks, without a GPU, that PREFIX holds what TensorFlow and XLA load for CUDA 12. They load it only once they run, and
# without one of the libraries TensorFlow merely warns and uses the CPU.
# Usage: check-libraries.sh PREFIX
set -eu

prefix=${1:?Give the folder that holds lib/, bin/ and nvvm/}
failed=0
complain() {
  echo "$1" >&2
  failed=1
}

for name in tensorflow.so.2 cudart.so.12 cublas.so.12 cublasLt.so.12 cudnn.so.9 cufft.so.11 cusolver.so.11 \
  cusparse.so.12 nvJitLink.so.12; do
  library="$prefix/lib/lib$name"
  if [ ! -f "$library" ]; then
    complain "$library is missing"
    continue
  fi
  # The driver's own library comes from the node.
  for needed in $(ldd "$library" | awk '/not found/ && $1 != "libcuda.so.1" { print $1 }'); do
    complain "$library needs $needed, which is missing"
  done
done

# XLA assembles and links its kernels with these tools, and takes their mathematical functions from libdevice.
for tool in ptxas nvlink; do
  "$prefix/bin/$tool" --version >/dev/null 2>&1 || complain "$prefix/bin/$tool does not run"
done
[ -f "$prefix/nvvm/libdevice/libdevice.10.bc" ] || complain "$prefix/nvvm/libdevice/libdevice.10.bc is missing"

exit $failed
