#!/usr/bin/env bash
# Usage: install-packages.sh PACKAGE...
# Installs those that are missing with apt-get, and with sudo unless run as root.
set -euo pipefail

apt_get() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get "$@")
  if [ "$(id -u)" = 0 ]; then "${command[@]}"; else sudo "${command[@]}"; fi
}

missing=()
for package in "$@"; do
  status=$(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null || true)
  [[ " $status" == *" installed "* ]] || missing+=("$package")
done
# Source packages come from apt's mirror, which it knows only after an update.
if [ ${#missing[@]} -gt 0 ] || [ -z "$(apt-get indextargets)" ]; then
  apt_get update
  apt_get install -y --no-install-recommends "${missing[@]}"
fi
