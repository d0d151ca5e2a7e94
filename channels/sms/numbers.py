"""Phone numbers, in the E.164 form that Twilio takes. No error here quotes one."""

import re
from unicodedata import category, normalize

from rules.errors import Invalid

_EXAMPLE = "as in +48 500 100 200"
_DIALLED = re.compile(r"[\d\s()./\-\u2010-\u2015]{1,40}")


def clean_number(text: str) -> str:
    # Address books put invisible marks around a number that is copied from them.
    text = "".join(c for c in normalize("NFKC", text) if category(c) != "Cf").strip()
    before, plus, number = text.removeprefix("tel:").rpartition("+")
    if before not in ("", "(") or not _DIALLED.fullmatch(number):
        raise Invalid(f"it must be one phone number, with no letters or extension, {_EXAMPLE}")
    if not plus:
        raise Invalid(f"the number has no country: start it with + and the code, {_EXAMPLE}")

    import phonenumbers

    try:
        parsed = phonenumbers.parse(plus + number)
    except phonenumbers.NumberParseException as error:
        if error.error_type == error.INVALID_COUNTRY_CODE:
            raise Invalid("the number starts with a code that no country has") from None
        parsed = None
    # By its length alone. Which ranges are in use changes faster than an installation is updated.
    possible = phonenumbers.ValidationResult.IS_POSSIBLE
    if parsed is None or phonenumbers.is_possible_number_with_reason(parsed) != possible:
        raise Invalid("the number has too few or too many digits for its country")
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)
