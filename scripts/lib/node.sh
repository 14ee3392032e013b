# shellcheck shell=bash
# Finds or installs Node, and the packages of a folder.
. scripts/lib/common.sh

OLDEST_NODE=20.19
NODE=22

install_node() { conda_create "$1" "nodejs=$NODE"; }

use_bare_node() {
  if ! at_least node "$OLDEST_NODE" || ! has npm; then
    if has_conda; then use_cached "node-$NODE" install_node node npm; else apt_install nodejs npm || true; fi
    at_least node "$OLDEST_NODE" || die "install Node.js $OLDEST_NODE or later, with npm."
    has npm || die "install npm."
  fi
}

# use_packages FOLDER
use_packages() {
  use_bare_node
  # The copy is made last, so an interrupted install or a changed lock file installs again.
  if ! cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock"; then
    say "Installing the npm packages of $1/"
    (cd "$1" && npm ci --include=dev --ignore-scripts --no-audit --no-fund)
    cp "$1/package-lock.json" "$1/node_modules/.installed-lock"
  fi
}
