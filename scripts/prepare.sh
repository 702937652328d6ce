# Sourced by start and test: installs what is missing. Written for the bash 3.2 of macOS too.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1
export PATH="$PWD/.venv/bin:$PWD/.venv/Scripts:$PATH"
# Otherwise each Python process compiles the source again, which an installed package never does.
unset PYTHONDONTWRITEBYTECODE

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

has_node() { "${BROWSER_BRIDGE_NODE:-node}" -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; }

has_browser() {
  python -c "from bridge import managed; from bridge.shared import settings; managed.find_browser('$1', settings.load_settings())" 2>/dev/null
}

# At a terminal the person decides; elsewhere nobody could answer.
agreed() {
  [ -t 0 ] || return 0
  read -r -p "$1 [Y/n] " answer
  [[ "$answer" != [nN]* ]]
}

# Fails where there is no apt, no right to use it, or no consent.
install_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  has apt-get || return 1
  if [ "$(id -u)" != 0 ]; then
    has sudo || return 1
    if [ -t 0 ]; then apt=(sudo "${apt[@]}"); else apt=(sudo -n "${apt[@]}"); fi
  fi
  agreed "Install the system packages $*?" || return 1
  say "Installing $*"
  "${apt[@]}" update && "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null
}

# True when the stamp file was written for the present contents of the other files.
is_current() { [ -f "$1" ] && [ "$(cat "$1")" = "$(cksum "${@:2}")" ]; }

stamp() { cksum "${@:2}" >"$1"; }

make_venv() {
  local python
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || continue
    say "Creating .venv"
    "$python" -m venv .venv || { install_packages python3-venv && "$python" -m venv --clear .venv; } ||
      fail "Python cannot create a virtual environment. Install the package python3-venv."
    hash -r
    return
  done
  fail "Python 3.11 or newer is needed. Install it from your system's packages or python.org."
}

# Takes the name of an extra, or nothing.
prepare_python() {
  local inputs=(".venv/installed${1:+-$1}" pyproject.toml constraints.txt)
  [ -e .venv/bin/pip ] || [ -e .venv/Scripts/pip.exe ] || make_venv
  is_current "${inputs[@]}" && return
  say "Installing the Python dependencies"
  python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable ".${1:+[$1]}"
  stamp "${inputs[@]}"
}

prepare_node() { has_node || { ! has node && install_packages nodejs npm && has_node; }; }

prepare_apps() {
  local packages gitea
  local others=(.venv/apps/python.installed tests/apps/requirements.txt)
  has git && has tesseract || install_packages git tesseract-ocr ||
    fail "The application tests need these system packages (Debian's names): git tesseract-ocr"
  for packages in tests/apps/conda/*.txt; do
    gitea=.venv/apps/$(basename "$packages" .txt)
    is_current "$gitea.installed" "$packages" && continue
    has micromamba || fail "The application tests install Gitea with micromamba. Put micromamba on PATH."
    say "Installing $(cat "$packages")"
    micromamba create --yes --quiet --prefix "$PWD/$gitea" --override-channels --channel conda-forge --file "$packages"
    stamp "$gitea.installed" "$packages"
  done
  if ! is_current "${others[@]}"; then
    say "Installing JupyterLab, Streamlit and Wagtail"
    python -m venv .venv/apps/python
    .venv/apps/python/bin/pip install --quiet --disable-pip-version-check --requirement tests/apps/requirements.txt
    stamp "${others[@]}"
  fi
}
