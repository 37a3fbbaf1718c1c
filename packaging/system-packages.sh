#!/bin/sh
# Installs what Python's venv or Qt lacks on Linux, or prints the command that would.
# Usage: system-packages.sh venv|qt
set -eu
[ "$(uname)" = Linux ] || exit 0
PATH=$PATH:/sbin:/usr/sbin

# A library, then its package on Debian and Ubuntu, then its package on Fedora.
QT="libGL.so.1 libgl1 libglvnd-glx
libEGL.so.1 libegl1 libglvnd-egl
libglib-2.0.so.0 libglib2.0-0 glib2
libdbus-1.so.3 libdbus-1-3 dbus-libs
libfontconfig.so.1 libfontconfig1 fontconfig
libxkbcommon-x11.so.0 libxkbcommon-x11-0 libxkbcommon-x11
libxcb-cursor.so.0 libxcb-cursor0 xcb-util-cursor
libxcb-icccm.so.4 libxcb-icccm4 xcb-util-wm
libxcb-keysyms.so.1 libxcb-keysyms1 xcb-util-keysyms
libxcb-shape.so.0 libxcb-shape0 libxcb"

if command -v apt-get >/dev/null; then
    column=2 install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq"
elif command -v dnf >/dev/null; then
    column=3 install="dnf install -y"
else
    column=1 install=""
fi

if [ "$1" = venv ]; then
    missing=$("${PYTHON:-python3}" -c "import ensurepip" 2>/dev/null || echo python3-venv)
else
    missing=$(echo "$QT" | while read -r row; do
        ldconfig -p | grep -qF "${row%% *}" || echo "$row" | cut -d" " -f$column
    done | xargs)
fi

[ -n "$missing" ] || exit 0
if [ -z "$install" ]; then
    echo "Please install these with your package manager: $missing" >&2
elif [ "$(id -u)" = 0 ]; then
    exec sh -c "$install $missing"
elif sudo -n true 2>/dev/null; then
    exec sudo sh -c "$install $missing"
else
    printf "Some system packages are missing. Please run:\n\n    sudo sh -c '%s'\n\n" \
        "$install $missing" >&2
fi
# Without Qt's libraries the command line still works, so only a missing venv stops make.
[ "$1" = qt ]
