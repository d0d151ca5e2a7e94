#!/bin/bash
# Shows one toast in Fleet Desktop. Orbit runs this as root, and reports the exit code.

app="/Applications/Fleet Desktop.app"
program="$app/Contents/MacOS/FleetDesktop"
# The server puts a quoted URL here as it hands the script out. It holds a token: never print it.
url=$FLEET_VAR_PATCH_NOTIFICATION_URL
# The serial that this host enrolled with, if the server knows it.
serial=$TOCSIN_HOST_SERIAL

give_up() {
    echo "$2"
    exit "$1"
}

# A copy of a disk has the original's node key, and so is handed the original's scripts.
if [ -n "$serial" ]; then
    own=$(ioreg -rd1 -c IOPlatformExpertDevice | awk -F'"' '$2 == "IOPlatformSerialNumber" {print $4}')
    [ "${own:-$serial}" = "$serial" ] || give_up 102 "This Mac is not the one that enrolled."
fi

[ -x "$program" ] || give_up 100 "Fleet Desktop is not installed."

plutil -extract FleetDesktopCapabilities.notify raw -o - "$app/Contents/Info.plist" >/dev/null 2>&1 ||
    give_up 101 "This Fleet Desktop cannot show toasts."

user=$(stat -f %Su /dev/console)
case "$user" in
    "" | root | loginwindow | _mbsetupuser) give_up 40 "Nobody is logged in." ;;
esac
uid=$(id -u "$user") || give_up 40 "The console's owner is not a user."

# A window opens only from inside the user's own session.
exec launchctl asuser "$uid" sudo -u "$user" "$program" notify --url "$url"
