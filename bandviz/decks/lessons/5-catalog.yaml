format: 1
title: Bands cannot adapt
summary: An honest band's width comes from what you assume, so report it for every assumption.
scenes:
- title: The assumption sets the width
  settings: {set: lipschitz, truth: wave, sigma: 0.1, n: 500, lipschitz: 4}
  ask: |
    Assume that the slope never exceeds $L$: $|f(x) - f(y)| \le L|x - y|$. This band covers every such
    curve at least 95% of the time. If the truth were perfectly flat, would the band be narrower?
  choices: [Yes; much narrower, No; just as wide]
  answer: 2
  text: Change the true curve to zero, f₀, and compare the half-widths. Then move $L$.
  controls: [truth, lipschitz]
  show: [facts]
  explain: |
    Data that look flat could hide a narrow tent of slope $L$ anywhere, and an honest band must leave
    room for it. So the width follows $L$, not the data. No cleverer method improves on that by more
    than a constant factor.
  slider: truth
  values: [f0]
  also: {lipschitz: [2, 8, 16]}
- title: A catalog of bands
  page: catalog
  settings: {catalog: lipschitz, truth: wave, sigma: 0.1, n: 500}
  ask: |
    As nobody knows $L$, show the band for each value. From $L = 7.94$ to $L = 1$ the assumption gets
    eight times as strong. How much narrower does the band get?
  choices: [About twice, About 8 times, About 64 times]
  answer: 1
  text: Play the catalog, or drag its strip. Follow the cone of slopes, and the half-width $w$.
  controls: [n]
  explain: |
    The half-width grows roughly like $(L/n)^{1/3}$. So a generous $L$ costs little, and each reader
    can pick the entry that they believe. Below about 0.8 the data refute the assumption.
  slider: n
  values: [4000]
- title: Assuming too much
  settings: {set: lipschitz, truth: wave, sigma: 0.1, n: 500, lipschitz: 2}
  ask: |
    The steepest slope of this truth is 1.26. What happens if you assume $L = 0.5$?
  choices: [The band is narrower and still covers, Coverage slips to about 80%, The band is refuted or misses nearly always]
  answer: 3
  text: Lower $L$ past 1.26, and watch the plot and the counter.
  controls: [lipschitz]
  explain: |
    Below the true slope the guarantee is gone, and soon the data refute the assumption outright. Data
    can show that $L$ is too small, but never that it is large enough. So never pick $L$ from the data.
  slider: lipschitz
  values: [0.5, 0.7, 0.85, 1, 1.26, 4, 8]
- title: Testing first does not help
  settings: {set: pretest, truth: f1, n: 100, pretest: narrow, replicate: 2}
  ask: |
    A tempting escape: assume nothing, test whether a few cosines fit, and use this narrow band if they
    do. Made honest, how does it compare with simply putting wide error bars on each point?
  choices: [It is far narrower, It is no narrower]
  answer: 2
  text: Read the counter, then choose an honest version. The dotted outline is the plain band.
  controls: [pretest]
  explain: |
    A test passes many curves that it cannot tell from smooth ones, and the band must allow for them.
    Ignoring that bias gives a lovely narrow band that covers this bump less than a third of the time.
    In nearly half of the samples there is no band at all, as the accepted fits contradict each other.
  slider: pretest
- title: Find the tent
  page: catalog
  settings: {catalog: lipschitz, truth: f0, sigma: 0.1, n: 500, tent: 7.94, mark_at: 0.62, reveal: false}
  ask: |
    This truth is flat but for one tent of slope 7.94, as tall as the band's half-width. Can you see
    where? Suppose that you trust your eyes and assume $L = 0.4$. Will the data warn you?
  choices: [Nearly always, About half of the time, Hardly ever]
  answer: 3
  text: Make your guess, then show the truth. Drag the strip to its left end, and try other samples.
  controls: [reveal, replicate]
  explain: |
    The tent stands at 0.62. The band for $L = 0.4$ is a third as wide and nearly always misses it, yet
    nine samples in ten raise no objection. An honest band must leave room for every tent that the
    noise can hide, so it cannot narrow just because the data look flat.
  slider: replicate
  values: [1, 2]
- title: Summary
  page: text
  ask: |
    You do not know the steepest slope of your curve. What would you report, and why not estimate it?
  text: |
    - An honest band's width comes from what you **assume**, however flat the data look.
    - Data can refute an assumption, but never confirm it.
    - Testing first does not help: made honest, the band is no narrower than plain error bars.
    - So report a **catalog**, with one band for each assumption, and let the reader choose.
