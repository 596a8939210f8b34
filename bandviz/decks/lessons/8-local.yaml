format: 1
title: Break a band, and mend it locally
summary: One narrow peak breaks a band with one scale. A scale that follows the curve mends it, up to a point.
scenes:
- title: Break it
  settings: {set: posterior, truth: formula, formula: "a*exp(-((x-0.5)/b)^2)", a: 2, b: 0.2, n: 300, sigma: 0.3}
  ask: |
    The truth is a peak of height $a$ and width $b$. The credible band chooses its scale $c$ from the
    data, and nearly always covers. What happens when the peak gets very narrow?
  choices: [The band adapts and still covers, The band cuts off the top of the peak]
  answer: 2
  text: Lower $b$ to 0.01, and see where the crosses fall.
  controls: [b]
  explain: |
    One $c$ must serve the whole curve, and most of this curve is flat. So the band smooths too much
    at the peak, and misses there in nearly every sample.
  slider: b
  values: [0.01, 0.02, 0.05]
- title: Mend it by force
  settings: {set: posterior, truth: formula, formula: "a*exp(-((x-0.5)/b)^2)", a: 2, b: 0.01, n: 300, sigma: 0.3, c: 30}
  ask: |
    A larger $c$ smooths less, so it can reach the top of the peak. What does that cost?
  choices: [Nothing, A wider band at the peak, A wider band everywhere]
  answer: 3
  text: Raise $c$ to 300, and watch the flat part.
  controls: [c]
  show: [count, facts]
  explain: |
    The band now covers, but it is about 75% wider all along, also where nothing happens.
  slider: c
  values: [100, 300, 1000]
- title: Mend it locally
  settings: {set: local, truth: formula, formula: "a*exp(-((x-0.5)/b)^2)", a: 2, b: 0.01, n: 300, sigma: 0.3, panel: scale}
  ask: |
    The locally adaptive band lets $c$ change along $x$. On the same samples, how does it compare with
    the band that we forced?
  choices: ["It covers, at the same width", "It covers, at about half the width", It does not cover]
  answer: 2
  text: Step through a few replicates. The second chart shows the $c$ that it chose at each $x$.
  controls: [replicate]
  explain: |
    It takes a large $c$ at the peak and a small one elsewhere. So it is wide only where it has to be.
    No theorem says that it covers: the count is the evidence.
  slider: replicate
- title: What no narrow band can do
  settings: {set: local, truth: formula, formula: "a*exp(-((x-0.5)/b)^2)", a: 3, b: 0.005, n: 300, sigma: 0.3}
  ask: |
    The local band covers this tall needle, which is about three points wide. Is a lower needle easier?
  choices: [Yes; there is less to miss, No; a lower one is missed more often]
  answer: 2
  text: Lower $a$ to 0.6.
  controls: [a]
  explain: |
    A low needle looks like noise, so the band stays as narrow as it is for a flat line, and the needle
    sticks out. That is no flaw of this method. Any band that is narrow when the data look flat must
    miss a needle that the data cannot show.
  slider: a
  values: [0.3, 0.6, 1, 2]
- title: Summary
  page: text
  ask: |
    Your band around some real data is narrow and shows no peak. What can you rule out, and what not?
  text: |
    - One scale for the whole curve fails where the curve is much rougher than its average.
    - A larger scale mends that, at the price of width everywhere.
    - A **local** scale pays that price only where the data show a feature.
    - A feature too faint to see escapes every narrow band. Only an assumption can rule it out.
