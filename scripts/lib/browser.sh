# shellcheck shell=bash
# Finds or installs what the browser tests and the benchmark need.
. scripts/lib/node.sh

use_node() { use_packages tests; }

find_chromium() { node --input-type=module --eval '
  import { findChromium } from "./tests/e2e/support/browser.js";
  console.log(findChromium() ?? "");'
}

# Call `use_node` first.
use_chromium() {
  if [ -z "${CHROMIUM:-}" ]; then
    [ -n "$(find_chromium)" ] || apt_install chromium chromium-sandbox fonts-liberation ||
      die "install Chromium or Chrome (Debian: apt install chromium), or set CHROMIUM to its path."
    CHROMIUM=$(find_chromium)
  fi
  has "$CHROMIUM" || die "CHROMIUM is '$CHROMIUM', which is not a program."
  CHROMIUM=$(command -v "$CHROMIUM")
  export CHROMIUM
}

use_chromedriver() {
  if [ -z "${CHROMEDRIVER:-}" ]; then
    has chromedriver || apt_install chromium-driver ||
      die "install chromedriver (Debian: apt install chromium-driver; macOS: brew install chromedriver), or set CHROMEDRIVER to its path."
    CHROMEDRIVER=chromedriver
  fi
  has "$CHROMEDRIVER" || die "CHROMEDRIVER is '$CHROMEDRIVER', which is not a program."
  export CHROMEDRIVER
}

find_firefox() { type -P firefox-esr || type -P firefox || type -P /Applications/Firefox.app/Contents/MacOS/firefox; }

use_firefox() {
  if [ -z "${FIREFOX:-}" ]; then
    find_firefox >/dev/null || apt_install firefox-esr ||
      die "install Firefox (Debian: apt install firefox-esr), or set FIREFOX to its path."
    FIREFOX=$(find_firefox)
  fi
  has "$FIREFOX" || die "FIREFOX is '$FIREFOX', which is not a program."
  FIREFOX=$(command -v "$FIREFOX")
  export FIREFOX
}
