#!/bin/sh
# Builds the addon of the tfjs-node-gpu installed beside this script against a libtensorflow, such as conda-forge's.
# Usage: build-addon.sh PREFIX, where PREFIX holds that library's include/ and lib/.
set -eu

tensorflow=$(cd "${1:?Give the folder that holds include/ and lib/ of libtensorflow}" && pwd)
package="$(dirname "$0")/node_modules/@tensorflow/tfjs-node-gpu"
node_headers="$(dirname "$(node -p process.execPath)")/../include/node"
addon="$package/lib/napi-v8/tfjs_binding.node"

mkdir -p "$(dirname "$addon")"
"${CXX:-g++}" -std=c++17 -O2 -shared -fPIC -DNAPI_VERSION=8 -DNODE_GYP_MODULE_NAME=tfjs_binding \
  -I"$node_headers" -I"$tensorflow/include" "$package"/binding/*.cc \
  -L"$tensorflow/lib" -Wl,-rpath,"$tensorflow/lib" -ltensorflow -ltensorflow_framework -o "$addon.partial"
mv "$addon.partial" "$addon"
