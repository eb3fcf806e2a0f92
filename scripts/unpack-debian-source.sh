#!/usr/bin/env bash
# Usage: unpack-debian-source.sh FOLDER PACKAGE=SHA256...
# Unpacks the upstream part of each Debian 13 source package into FOLDER/PACKAGE, if it has that
# checksum.
set -euo pipefail

folder=$1
shift
downloads=$(mktemp -d)
trap 'rm -rf "$downloads"' EXIT
"$(dirname "$0")/download-debian-source.sh" "$downloads" "${@%=*}"
for pair in "$@"; do
  package=${pair%=*}
  tarball=("$downloads/$package"_*.orig.tar.?z)
  echo "${pair#*=}  ${tarball[0]}" | sha256sum --check --quiet
  mkdir -p "$folder/$package"
  tar -xf "${tarball[0]}" -C "$folder/$package" --strip-components=1
done
