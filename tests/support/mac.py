"""Stand-ins for the programs of macOS, with which the toast's script runs on this machine."""

import os

STAND_INS = {
    "plutil": 'test "$2" = FleetDesktopCapabilities.notify && grep -q notify "$6"',
    "stat": 'test "$3" = /dev/console && echo "$CONSOLE"',
    "id": "echo 501",
    "ioreg": """echo '  "model" = <"Mac14,2">'; echo '  "IOPlatformSerialNumber" = "C02AB"'""",
    "launchctl": 'echo "launchctl $1 $2" >> "$CALLS"; shift 2; exec "$@"',
    "sudo": 'echo "sudo $1 $2" >> "$CALLS"; shift 2; exec "$@"',
}


def _program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o700)


def make_mac(folder, app, capabilities="notify", console="ada"):
    """The environment for a script whose /Applications is `folder`. `app` is shell, or None."""
    for name, script in STAND_INS.items():
        _program(folder / "bin" / name, script)
    if app:
        contents = folder / "Fleet Desktop.app/Contents"
        _program(contents / "MacOS/FleetDesktop", app)
        (contents / "Info.plist").write_text(capabilities)
    (folder / "calls").touch()
    path = f"{folder / 'bin'}:{os.environ['PATH']}"
    return {"PATH": path, "CONSOLE": console, "CALLS": str(folder / "calls")}
