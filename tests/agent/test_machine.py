"""The computer's serial and UUID, from stand-ins for each platform's files and programs."""

import json
import plistlib
import sys

import pytest
from tocsin_agent.machine import Machine, of_linux, of_macos, of_windows

from rules.hosts import real_serial

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="its stand-ins are scripts")

UUID = "5A1F0C7E-2B44-4D0A-9E63-7C1D8B2F4A90"


@pytest.mark.parametrize(
    ("uuid", "serial", "expected"),
    [
        (UUID.lower(), " C02XK1AB ", (UUID, "C02XK1AB")),
        ("00000000-0000-0000-0000-000000000000", "To be filled by O.E.M.", ("", "")),
        ("FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF", "System Serial Number", ("", "")),
        ("03000200-0400-0500-0006-000700080009", "Default string", ("", "")),
        ("Not Settable", "00000000", ("", "")),
    ],
)
def test_real_values_are_read_and_placeholders_are_not(programs, tmp_path, uuid, serial, expected):
    (dmi := tmp_path / "sys/class/dmi/id").mkdir(parents=True)
    (dmi / "product_uuid").write_text(f"{uuid}\n")
    (dmi / "product_serial").write_text(f"{serial}\n")
    listed = plistlib.dumps([{"IOPlatformUUID": uuid, "IOPlatformSerialNumber": serial}])
    programs("ioreg", f"echo '{listed.decode()}'")
    programs("powershell", f"echo '{json.dumps({'uuid': uuid, 'serial': serial})}'")

    assert of_linux(tmp_path) == of_macos() == of_windows() == Machine(*expected)
    assert real_serial(serial) == expected[1]


def test_with_no_hardware_to_read_the_installed_system_tells_a_copy(programs, tmp_path):
    def installed(system_id):
        (tmp_path / "etc/machine-id").write_text(system_id)
        return of_linux(tmp_path)

    (tmp_path / "etc").mkdir()
    assert of_macos() == of_windows() == of_linux(tmp_path) == Machine()
    assert installed("one").differs_from(installed("two"))
    assert not installed("one").differs_from(installed("one"))
    assert not Machine(UUID, "", "reinstalled").differs_from(Machine(UUID, "S1", "first"))
