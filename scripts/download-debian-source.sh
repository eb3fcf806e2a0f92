#!/usr/bin/env bash
# Usage: download-debian-source.sh FOLDER PACKAGE...
# Downloads Debian 13 source packages from the configured mirror, with apt's state kept in a
# temporary folder, so that it needs no root and changes no system setting.
set -euo pipefail

folder=$1
shift
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Created-By: Packages' 'Origin: Debian' \
  'Label: Debian' | sed -n 1p)
if [ -z "$mirror" ]; then
  echo "$0: apt has no Debian mirror; run apt-get update on a Debian system" >&2
  exit 1
fi

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/parts" "$state/lists/partial" "$state/cache/archives/partial" "$folder"
echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
  >"$state/sources.list"
options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts"
  -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)")
apt-get "${options[@]}" update
cd "$folder"
apt-get "${options[@]}" source --download-only "$@"
