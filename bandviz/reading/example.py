"""A real series to try, from the PyWavelets package."""

import pywt.data

NAME = "Niño 3 sea surface temperature (NOAA)"


def example_csv() -> str:
    """Quarterly means from 1950 to 2015, standardised; NOAA's ERSST v4, in the public domain."""
    years, temperatures = pywt.data.nino()
    rows = [
        f"{int(year)}-{round(year % 1 * 12) + 2:02}-15,{temperature:.4f}"
        for year, temperature in zip(years, temperatures, strict=True)
    ]
    return "\n".join(["Mid-quarter,Niño 3 temperature (standardised)", *rows]) + "\n"
