"""Whether anyone could see a window now."""

import os
import subprocess
import sys

from tocsin_agent.outcome import Exit, Outcome

LOCKED = Outcome(Exit.SCREEN_LOCKED, "The screen is locked, or another user has it.")
NO_DISPLAY = Outcome(Exit.NO_DISPLAY, "There is no display. Start the agent in a desktop session.")

if sys.platform == "darwin":

    def obstacle() -> Outcome | None:
        import Quartz

        session = Quartz.CGSessionCopyCurrentDictionary()
        if session is None:
            return NO_DISPLAY
        if session.get("CGSSessionScreenIsLocked") or not session.get("kCGSSessionOnConsoleKey"):
            return LOCKED
        return NO_DISPLAY if Quartz.CGDisplayIsAsleep(Quartz.CGMainDisplayID()) else None

elif sys.platform == "win32":
    import ctypes

    WTS_CURRENT_SESSION, WTS_SESSION_INFO_EX = -1, 25
    WTS_ACTIVE = WTS_SESSIONSTATE_LOCK = 0

    def obstacle() -> Outcome | None:
        sessions = ctypes.windll.wtsapi32
        info, size = ctypes.POINTER(ctypes.c_int32)(), ctypes.c_uint32()
        if not sessions.WTSQuerySessionInformationW(
            None, WTS_CURRENT_SESSION, WTS_SESSION_INFO_EX, ctypes.byref(info), ctypes.byref(size)
        ):
            return None
        # WTSINFOEXW begins: Level, padding, SessionId, SessionState, SessionFlags.
        state, flags = info[3], info[4]
        sessions.WTSFreeMemory(info)
        if state != WTS_ACTIVE:
            return NO_DISPLAY
        return LOCKED if flags == WTS_SESSIONSTATE_LOCK else None

else:
    SCREEN_SAVERS = ("freedesktop", "gnome", "cinnamon", "mate", "xfce")

    def obstacle() -> Outcome | None:
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            return NO_DISPLAY
        session = _ask("loginctl", "show-session", "auto", "-p", "LockedHint", "-p", "Active")
        if "LockedHint=yes" in session or "Active=no" in session:
            return LOCKED
        # Not every locker tells logind.
        return LOCKED if any(map(_screen_saver_is_active, SCREEN_SAVERS)) else None

    def _screen_saver_is_active(desktop: str) -> bool:
        name, path = f"org.{desktop}.ScreenSaver", f"/org/{desktop}/ScreenSaver"
        return "true" in _ask(
            "busctl", "--user", "--auto-start=no", "call", name, path, name, "GetActive"
        )

    def _ask(*command: str) -> list[str]:
        """The words of a program's answer; none where this desktop lacks it."""
        try:
            return subprocess.run(command, capture_output=True, text=True, timeout=2).stdout.split()
        except (OSError, subprocess.TimeoutExpired):
            return []
