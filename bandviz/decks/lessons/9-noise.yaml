format: 1
title: Noise that breaks a guarantee
summary: A guarantee has conditions on the noise. Heavy tails break some bands, and correlation breaks others.
scenes:
- title: Heavy tails
  settings: {set: bonferroni, truth: f1, n: 500}
  ask: |
    This band is each observation $\pm 3.9\sigma$. With normal noise it covers any curve 95% of the
    time. Keep $\sigma$, but give the noise heavy tails. How often does it cover?
  choices: [About 95% of the time, About 80% of the time, Less than one time in ten]
  answer: 3
  text: Change the noise law to heavy tails, and look at the points behind the crosses.
  controls: [noise_law]
  explain: |
    The band fails if any one of 500 errors exceeds $3.9\sigma$. A normal error does so once in 10,000
    tries, and one from Student's $t_3$ once in 150. The guarantee rested on the far tail of the normal law.
  slider: noise_law
  values: [t3]
- title: Averages forgive
  settings: {set: lipschitz, truth: f1, n: 500, lipschitz: 12}
  ask: |
    The Lipschitz band's guarantee needs normal noise too, but the band averages dozens of points.
    What do heavy tails do to it?
  choices: [It fails as badly, It still covers more than nine times in ten]
  answer: 2
  text: Change the noise law again.
  controls: [noise_law]
  explain: |
    An average of many errors is closer to normal than one error is, and this band has room to spare.
    The guarantee is gone, yet the count stays high. A broken condition does not always break a band.
  slider: noise_law
  values: [t3]
- title: Neighbours that agree
  settings: {set: loess, truth: f0, n: 200, intervals: simultaneous}
  ask: |
    In a time series each error often resembles the one before. The truth is flat, and this ribbon
    covers it 95% of the time. What happens at a correlation of $\rho = 0.6$?
  choices: [Nothing much, "The ribbon widens, and still covers", "The ribbon keeps its width, and mostly misses"]
  answer: 3
  text: Raise the correlation to 0.6, and watch the fitted curve wander.
  controls: [correlation]
  explain: |
    Errors that agree do not cancel. An average now varies $\sqrt{(1+\rho)/(1-\rho)} = 2$ times as much,
    as if there were a quarter of the data. The ribbon does not know that, and shows waves that are
    only noise.
  slider: correlation
  values: [0.3, 0.6, 0.8]
- title: Tell the band
  settings: {set: local, truth: f1, n: 200, sigma: 0.3, correlation: 0.6}
  ask: |
    The noise has $\rho = 0.6$, but this band takes it to be independent, and misses in about a third
    of the samples. What does it cost to allow for the correlation?
  choices: [A band about a quarter wider, A band four times as wide]
  answer: 1
  text: Raise the assumed $\rho$ to 0.6.
  controls: [assume_correlation]
  show: [count, facts]
  explain: |
    Told of the correlation, the band reads the small wiggles as noise, and covers again. On your own
    data bandviz estimates $\rho$ and says what it found. The data alone cannot settle whether a wiggle
    is curve or noise, so you can override it.
  slider: assume_correlation
  values: [0.3, 0.6]
- title: Summary
  page: text
  ask: |
    You have daily measurements over a year. Which assumption about the noise would you check first,
    and why?
  text: |
    - Every guarantee has conditions on the noise as well as on the curve.
    - **Heavy tails** break a band that leans on single points. Averages mostly survive them.
    - **Correlation** breaks a band that averages, since the errors no longer cancel.
    - A band can allow for correlation, at the price of some width.
