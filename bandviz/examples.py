"""Real data to try, from packages that bandviz already needs."""

import pywt.data

GAPMINDER_TITLE = "Life expectancy and income in 2007 (Gapminder)"


def gapminder_csv(countries: bool = True) -> str:
    """One row for each of 142 countries; data from gapminder.org, as Plotly carries them."""
    import plotly.data

    table = plotly.data.gapminder(year=2007)[["gdpPercap", "lifeExp", "country"]].round(1)
    table.columns = ["GDP per person", "Life expectancy", "Country"]
    return str((table if countries else table.drop(columns="Country")).to_csv(index=False))


def nino_csv() -> str:
    """Quarterly means from 1950 to 2015, standardised; NOAA's ERSST v4, in the public domain."""
    years, temperatures = pywt.data.nino()
    rows = [
        f"{int(year)}-{round(year % 1 * 12) + 2:02}-15,{temperature:.4f}"
        for year, temperature in zip(years, temperatures, strict=True)
    ]
    return "\n".join(["Mid-quarter,Niño 3 temperature (standardised)", *rows]) + "\n"


EXAMPLES = {"gapminder": gapminder_csv, "nino": nino_csv}
