format: 1
title: Credible is not confident
summary: Posterior mass equals coverage on average over the prior. For one fixed curve, bias decides.
scenes:
- title: A truth from the prior
  settings: {set: posterior, truth: prior, c: 1, n: 200, level: 0.8}
  ask: |
    The prior says that $f = \sqrt{c}\,W$, a Brownian motion, and each sample's truth is really drawn
    that way. The band holds 80% of the posterior. How often does it cover the truth?
  choices: [Less than 80% of the time, 80% of the time, More than 80% of the time]
  answer: 2
  text: Move the level, and see whether the counter follows.
  controls: [level]
  explain: |
    When nature draws from your prior, the posterior is the true conditional law of $f$ given the
    data. So the band is right 80% of the time, exactly, at any $n$.
  slider: level
  values: [0.5, 0.9, 0.95, 0.99]
- title: One fixed truth
  settings: {set: posterior, truth: f1, c: 0.1, n: 200, reveal: false}
  ask: |
    Nature does not usually redraw its curve. Keep one smooth bump as the truth, and use a prior that
    expects little movement, $c = 0.1$. How often does the 95% credible band cover?
  choices: [About 95% of the time, About half the time, Almost never]
  answer: 3
  text: Show the truth, and see where the crosses fall in several replicates. Do they move around?
  controls: [reveal, replicate]
  explain: |
    The band misses the top of the bump in sample after sample. It still holds 95% of the posterior:
    that is a statement about the prior and the data, and no promise about this $f$.
  slider: replicate
- title: Bias and the choice of c
  settings: {set: posterior, truth: f1, c: 0.1, n: 200, panel: error}
  ask: |
    The error splits into a bias that is the same in every sample, and noise:
    $\hat f - f = (\mathrm{E}\hat f - f) + (\hat f - \mathrm{E}\hat f)$. What does raising $c$ from
    0.1 to 3 do?
  choices: ["Less bias, and a narrower band", "Less bias, and a wider band", "More bias, and a wider band"]
  answer: 2
  text: Raise $c$, and compare the bias with the band's width in the second chart.
  controls: [c]
  explain: |
    A larger $c$ smooths less. The bias shrinks while the band widens, so coverage climbs from almost
    0 to almost 100%. For a fixed truth, 95% is just a value that it passes on the way.
  slider: c
  values: [0.03, 0.3, 0.5, 1, 3, 30]
- title: Let the data choose c
  settings: {set: posterior, truth: f1, n: 200}
  ask: |
    Estimating $c$ by likelihood covers this smooth bump nearly always. Will it also rescue a truth
    with jumps?
  choices: [Yes; the estimate adapts to the jumps, No; it nearly always misses them]
  answer: 2
  text: Change the true curve to Blocks, and read the estimate of $c$. Then raise $c$ yourself.
  controls: [truth, c]
  explain: |
    The estimate is searched for only up to $n/\log n = 38$, and the jumps drive it to that limit. The
    fit is then too stiff beside the jumps, and almost never covers. With $c = 150$ it covers two
    times in three, and with $c = 300$ about 95% of the time.
  slider: truth
  values: [blocks]
  also: {c: [150, 300]}
- title: Summary
  page: text
  ask: |
    In your own words: what does the 95% of a credible band promise, and what does it not?
  text: |
    - A **credible** band holds 95% of the posterior.
    - If the truth is drawn from the prior, it also covers 95% of the time.
    - For one fixed truth, coverage can be anything from 0 to 100%. It depends on the **bias**,
      compared with the band's width.
    - Estimating $c$ helps with a smooth bump. Jumps need a larger $c$ than the estimate may take.
