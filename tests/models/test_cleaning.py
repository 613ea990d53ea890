import pytest

from unshuffle.models.cleaning import clean

PLAIN = '"It\'s the office--I think," said she.'


@pytest.mark.parametrize(
    "typed",
    [
        "“It’s the office—I think,” said she.",
        '  "It\'s the\r\noffice -- I\tthink,"\u00a0said she.\n\n',
        '\ufeff"It\'s the o\ufb03ce---_I_ think," sa\u00adid she.',
        '"It\'s the * office--I\n\n\nthink," said she. *',
        f"\x1b[32m{PLAIN}\x1b[0m\ud800",
    ],
)
def test_how_a_text_was_typed_does_not_reach_the_model(typed):
    assert clean(typed) == PLAIN
