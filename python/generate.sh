#!/usr/bin/env bash
# Writes the package's protobuf code. `go generate ./proto` runs it.
set -euo pipefail
cd "$(dirname "$0")"

# The files move to paddock/proto, so that the modules import each other by their full names,
# and cannot clash with another package's model.proto.
staged=$(mktemp -d)
trap 'rm -r "$staged"' EXIT
mkdir -p "$staged/paddock/proto"
for file in ../proto/*.proto; do
  sed -E 's|^import "([a-z_]+\.proto)"|import "paddock/proto/\1"|' "$file" >"$staged/paddock/proto/${file##*/}"
done
rm -f src/paddock/proto/*_pb2.py*
protoc -I "$staged" --python_out=src --pyi_out=src "$staged"/paddock/proto/*.proto
