"""Reading a long line of plain decimal numbers."""

import numpy as np

from genocarta.kernels.cells import SPACE, WHITE_SPACE
from genocarta.kernels.compile import kernel

PLUS, MINUS, POINT, ZERO, EXPONENT = b"+-.0e"
#: The powers of ten that a float holds exactly.
_POWERS = 10.0 ** np.arange(23)


@kernel
def _parse(text: np.ndarray, separator: int, powers: np.ndarray, numbers: np.ndarray) -> int:
    at = count = 0
    while at < len(text) - 3:
        while text[at] == SPACE or (separator == WHITE_SPACE and text[at] < SPACE):
            at += 1
        sign = -1.0 if text[at] == MINUS else 1.0
        at += text[at] == MINUS
        digits = mantissa = scale = pointed = 0
        while ZERO <= text[at] <= ZERO + 9 or (text[at] == POINT and not pointed):
            if text[at] == POINT:
                pointed = 1
            elif mantissa < 10**17:
                mantissa, scale, digits = 10 * mantissa + text[at] - ZERO, scale - pointed, digits + 1
            else:
                scale += 1 - pointed
            at += 1
        if text[at] | 32 == EXPONENT and (text[at + 1] == MINUS or text[at + 1] == PLUS):
            tens, units = text[at + 2] - ZERO, text[at + 3] - ZERO
            if not (0 <= tens <= 9 and 0 <= units <= 9):
                return -1
            scale += (10 * tens + units) * (-1 if text[at + 1] == MINUS else 1)
            at += 4
        ends = text[at] <= SPACE if separator == WHITE_SPACE else text[at] == separator
        if not (digits and ends and abs(scale) < len(powers)):
            return -1
        numbers[count] = sign * (mantissa * powers[scale] if scale > 0 else mantissa / powers[-scale])
        count, at = count + 1, at + 1
    return count


def parse_decimals(line: str, separator: str | None) -> np.ndarray | None:
    """None unless every cell is a number such as -0.25 or 1.5e-05. Up to 15 digits are read exactly.

    `line` ends with a cell, not with white space.
    """
    text = np.frombuffer(f"{line}{separator or ' '}xxx".encode(), np.uint8)  # Looking ahead stays in bounds.
    numbers = np.empty(len(text) // 2)
    count = _parse(text, ord(separator) if separator else WHITE_SPACE, _POWERS, numbers)
    return None if count < 0 else numbers[:count].copy()
