format: 1
title: Does money buy life?
summary: Five minutes on assumption catalogs, with the incomes and life expectancies of 142 countries.
scenes:
- title: Does money buy life?
  page: catalog
  data: Life expectancy and income in 2007 (Gapminder)
  settings: {log_x: true, loop: false, entries: "8, 10, 12, 14, 15, 16, 18, 20, 25, 30, 40, 50, 60, 80",
    frame: 4, mark: none}
  text: |
    Each dot is one of 142 countries in 2007. A government that bets on growth to lengthen lives needs
    the curve $f$ through them to **rise**.

    A band around $f$ could show that. But no band comes without an assumption.

    *Data: gapminder.org*
  controls: [mark]
  notes: |
    Half a minute. The curve is the mean life expectancy at each income. Ask who believes that it still
    rises at the right-hand end, and keep the show of hands for the sixth scene.
- title: Assume a speed limit
  page: catalog
  data: Life expectancy and income in 2007 (Gapminder)
  settings: {log_x: true, loop: false, entries: "8, 10, 12, 14, 15, 16, 18, 20, 25, 30, 40, 50, 60, 80",
    frame: 0, mark_at: 4000}
  text: |
    Say that ten times the income changes life expectancy by at most $L$ years, anywhere along the curve.
    Then $f$ must stay inside the **cone**.

    Press **Play**. As the cone closes, the band narrows.
  controls: [mark]
  notes: |
    Space plays the catalog once. Nobody knows L, so draw the band for every L: that is the catalog.
    From L = 80 to L = 15 the half-width falls from about 12 years to 6.
- title: The data can say no
  page: catalog
  data: Life expectancy and income in 2007 (Gapminder)
  settings: {log_x: true, loop: false, entries: "8, 10, 12, 14, 15, 16, 18, 20, 25, 30, 40, 50, 60, 80",
    frame: 12, mark: none}
  text: |
    Try $L = 10$. Near \$900, $f$ is below 59 years. Near \$29,000, it is above 77.

    No curve that gentle (dotted) gets from one to the other. The data rule out every $L$ below 14.3.
  controls: [mark]
  notes: |
    The two red dots are the ends of two of the band's own intervals. A separate test of straight-line
    slopes gives the 14.3, and marks the entry L = 14 as rejected.
- title: They can never say yes
  page: catalog
  data: Life expectancy and income in 2007 (Gapminder)
  settings: {log_x: true, loop: false, entries: "8, 10, 12, 14, 15, 16, 18, 20, 25, 30, 40, 50, 60, 80",
    frame: 1, mark: tent, mark_at: 4000}
  text: |
    Is $L = 60$ too cautious? A **tent** that steep and 11 years tall could hide in this scatter, and the
    band must leave room for it.

    So $L$ has no upper bound. It has to come from what you know.
  controls: [mark]
  notes: |
    Click on the plot to move the tent. Its height is the band's half-width there. Among the rich
    countries, which scatter little, it is under half as tall.
- title: Out of poverty
  page: catalog
  data: Life expectancy and income in 2007 (Gapminder)
  settings: {log_x: true, loop: false, entries: "8, 10, 12, 14, 15, 16, 18, 20, 25, 30, 40, 50, 60, 80",
    frame: 3, mark: none, claim: higher, x_from: 8000, x_to: 1000}
  ask: |
    **Claim:** life is longer at \$8,000 than at \$1,000. Would it convince a sceptic who allows slopes
    up to $L = 40$?
  choices: ["Yes", "No"]
  answer: 1
  text: |
    The band's floor at \$8,000 clears its ceiling at \$1,000: that is the **green** gap.

    Drag the strip to the right, until the gap closes.
  explain: |
    It holds up to $L = 51.8$, more than three times the least slope that the data demand. To doubt it,
    you must allow a very jagged curve.
  controls: [x_from, x_to]
  notes: Let the room judge by eye first. Space plays the rest of the catalog, if you have no mouse.
- title: And after that?
  page: catalog
  data: Life expectancy and income in 2007 (Gapminder)
  settings: {log_x: true, loop: false, entries: "8, 10, 12, 14, 15, 16, 18, 20, 25, 30, 40, 50, 60, 80",
    frame: 3, mark: none, claim: higher, x_from: 30000, x_to: 10000}
  ask: |
    **Claim:** life is longer at \$30,000 than at \$10,000. Would that convince the same sceptic, at
    $L = 40$?
  choices: ["Yes", "No"]
  answer: 2
  text: |
    Here the two intervals overlap, so the band cannot tell.

    Press **Play**. How much must you assume before a green gap opens?
  explain: |
    It holds only up to $L = 18.1$, and the data rule out $L$ below 14.3. This claim rests on the
    assumption far more than the first did.
  controls: [x_from, x_to]
  notes: |
    "Cannot tell" does not make the claim false. Invite another claim from the room, and drag across the
    plot to place it.
- title: Report the catalog
  page: text
  text: |
    - The same 142 countries make one claim **sturdy**, and another **fragile**.
    - Data can refute an assumption. They cannot confirm it.
    - So say **up to which $L$** your conclusion holds, and let readers bring their own.

    The curve compares countries: it shows no cause. The 95% is approximate, since the scatter is
    estimated, and skewed.

    *Data: gapminder.org, as carried by the Plotly package*
