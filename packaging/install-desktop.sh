#!/bin/sh
# Adds tmgui to this user's application menu and "Open with" lists.
# Usage: install-desktop.sh [PATH_OF_THE_TMGUI_PROGRAM]
set -eu
here=$(dirname "$0")
program=$(realpath -es "${1:-$(command -v tmgui)}")
data=${XDG_DATA_HOME:-$HOME/.local/share}

install -Dm644 "$here/../resources/icon.svg" "$data/icons/hicolor/scalable/apps/tmgui.svg"
install -Dm644 "$here/tmgui-mime.xml" "$data/mime/packages/tmgui.xml"
install -Dm644 -t "$data/metainfo" "$here/org.tmgui.tmgui.metainfo.xml"
mkdir -p "$data/applications"
# A desktop entry wants these characters escaped twice over, and % doubled.
quoted=$(printf %s "$program" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
    grep -v ^Exec= "$here/tmgui.desktop"
    printf 'Exec="%s" %%F\n' "$quoted"
} >"$data/applications/tmgui.desktop"
if command -v update-mime-database >/dev/null; then update-mime-database "$data/mime"; fi
if command -v update-desktop-database >/dev/null; then
    update-desktop-database "$data/applications"
fi
echo "Installed the desktop entry for $program."
