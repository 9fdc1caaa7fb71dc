from datetime import date

import pytest

from summaries.dates import read_date

SPELLINGS = (
    "2024-03-15|2024/3/15 08:30|20240315083000|113/03/15|1130315|民國113年3月15日|15/03/2024|"
    "3/15/2024|15.03.2024|15 Mar 2024|March 15, 2024|45366|2024-03-14T18:00:00Z|２０２４．３．１５"
)


@pytest.mark.parametrize("written", SPELLINGS.split("|"))
def test_a_date_that_can_be_only_one_day_is_read(written):
    assert read_date(written) == date(2024, 3, 15)


@pytest.mark.parametrize("written", ["03/05/2024", "24/03/05", "2024-02-30", "soon", ""])
def test_a_doubtful_date_is_not_guessed(written):
    assert read_date(written) is None
