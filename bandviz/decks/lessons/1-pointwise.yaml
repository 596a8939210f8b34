format: 1
title: Pointwise is not simultaneous
summary: A 95% interval at every x is not a 95% band for the curve.
scenes:
- title: The whole curve at once
  settings: {set: pointwise, truth: prior, c: 1, n: 200}
  ask: |
    Each sample has a fresh true curve $f$, drawn from the very prior that we fit. At every $x$ we
    draw the usual 95% interval, $\hat f(x) \pm 1.96\,\mathrm{sd}(x)$. How often does the band
    that they form hold the **whole** curve, at all 200 design points?
  choices: [About 95% of the time, About half the time, About one time in ten]
  answer: 3
  text: |
    Red crosses mark where the truth escapes. Step through a few replicates: the escapes move around,
    but there is nearly always one.
  controls: [replicate]
  explain: |
    The band needs every interval to be right at once. Neighbouring intervals tend to miss together,
    but distant ones do not, so the curve gets dozens of separate 5% chances to escape.
  slider: replicate
- title: One x at a time
  settings: {set: pointwise, truth: prior, c: 1, n: 200, panel: misses}
  ask: |
    So are the intervals themselves too short? Fix one $x$, and forget the rest of the curve. How
    often does the interval at that $x$ hold $f(x)$?
  choices: [About one time in ten, About half the time, About 95% of the time]
  answer: 3
  text: |
    The red line in the second chart counts the misses at each $x$ separately. Read off its height,
    then change the level and read it again.
  controls: [level]
  explain: |
    The miss rate is about 5% wherever you look. For a question about one $x$, chosen before you see
    the data, these intervals do just what they say.
  notes: Point at the second chart. The large counter still judges the whole curve.
  slider: level
  values: [0.5, 0.8, 0.9, 0.99]
- title: Does more data help?
  settings: {set: pointwise, truth: prior, c: 1, n: 10}
  ask: |
    With only 10 points, the joined intervals hold the whole curve about three times in four. What
    happens to that rate as $n$ grows to 5,000?
  choices: [It rises to 95%, It stays put, It falls to almost zero]
  answer: 3
  text: Drag $n$ upwards, and watch both the width of the band and the counter.
  controls: [n]
  explain: |
    More data resolve finer detail, so there are more nearly independent places in which to miss.
    Each interval stays right 95% of the time while the band is almost never right.
  slider: n
  values: [30, 100, 300, 1000, 5000]
- title: A band for the whole curve
  settings: {set: posterior, truth: prior, c: 1, n: 200}
  ask: |
    Now replace 1.96 by the number $q$ for which the **largest** standardised error,
    $\max_i |f(x_i) - \hat f(x_i)| / \mathrm{sd}(x_i)$, stays below $q$ with probability 0.95. How
    much wider is this band?
  choices: [Less than twice as wide, About five times as wide, About 200 times as wide]
  answer: 1
  text: Find $q$, the critical value, under the plot. See how slowly it grows with $n$.
  controls: [n]
  show: [count, facts]
  explain: |
    Here $q$ is about 3.4, and the whole curve is covered 95% of the time. Normal tails fall so fast
    that guarding $m$ places costs only about $\sqrt{2 \log m}$ standard deviations.
  slider: n
  values: [10, 50, 1000, 10000]
- title: Summary
  page: text
  ask: |
    A colleague points at a dip in a curve with 95% intervals around it, and says that the dip is
    real. What would you ask them?
  text: |
    - A **pointwise** interval is right 95% of the time at one $x$, chosen in advance.
    - Joined up, such intervals rarely hold the whole curve, and more data make that worse.
    - A **simultaneous** band holds the whole curve 95% of the time. Here it was less than twice as
      wide.
    - For a claim about the curve's shape, use a simultaneous band.
