format: 1
title: Balls, and questions asked afterwards
summary: A confidence ball cannot be drawn as a band, but it answers any number of questions at once.
scenes:
- title: A set of curves
  settings: {set: pivot-ball, truth: f1, n: 1024}
  ask: |
    A confidence ball holds every curve $g$ with $\frac1n \sum_i (g(x_i) - \hat f(x_i))^2 \le r^2$.
    Here $r$ is about 0.3. Can a curve in the ball be 5 units away from the centre at some point?
  choices: [No; it must stay within about 0.3, Yes; if it strays only briefly]
  answer: 2
  text: |
    The gauge compares the truth's distance with the radius. Change $n$ and see how slowly the
    radius shrinks.
  controls: [n]
  show: []
  explain: |
    The ball limits only the **average** squared distance. A spike of height $r\sqrt{n}$, here about
    9, fits at any one design point. That is why a ball is never drawn as a band.
  slider: n
  values: [128, 256, 512, 4096, 16384]
- title: Probe it with an average
  page: probes
  settings: {set: pivot-ball, truth: peaks, n: 1024, probes: 0.1 to 0.5}
  ask: |
    The ball does pin down averages. The bar shows every value that the mean of $f$ from 0.1 to 0.5
    takes in the ball. If the block is a quarter as long, how wide is its interval?
  choices: [Half as wide, Twice as wide, Four times as wide]
  answer: 2
  text: Add the block 0.25 to 0.35 to the probes, and compare the two intervals.
  controls: [probes]
  show: []
  explain: |
    A block with a share $\Delta$ of the points gets the interval $\pm r/\sqrt{\Delta}$. Broad
    questions get sharp answers, and narrow questions get vague ones.
  slider: probes
  values:
  - 0.1 to 0.5, 0.25 to 0.35
  - 0.1 to 0.5, 0.29 to 0.31
- title: Ask as often as you like
  page: probes
  settings:
    set: pivot-ball
    truth: peaks
    n: 1024
    probes: 0 to 0.15, 0.2 to 0.4, 0.45 to 0.55, 0.6 to 0.8, 0.85 to 1, 0.2 to 0.4 minus 0.6 to 0.8
  ask: |
    These six probes were picked after looking at the picture. Six independent 95% intervals would all
    be right only 74% of the time. How often are these six all right?
  choices: [About 74% of the time, Less than that, At least as often as the ball covers]
  answer: 3
  text: Add more probes, and watch the count of all probes right at once.
  controls: [probes]
  explain: |
    If the truth is in the ball, it obeys **every** interval that comes from the ball. So no number of
    probes, however they were chosen, can do worse than the ball itself. You paid for all of them in
    advance, through the radius.
  slider: probes
  values:
  - 0 to 0.15, 0.2 to 0.4, 0.45 to 0.55, 0.6 to 0.8, 0.85 to 1, 0.2 to 0.4 minus 0.6 to 0.8, 0.15 to 0.2,
    0.4 to 0.45
  - 0 to 0.15, 0.2 to 0.4, 0.45 to 0.55, 0.6 to 0.8, 0.85 to 1, 0.2 to 0.4 minus 0.6 to 0.8, 0.15 to 0.2,
    0.4 to 0.45, 0.55 to 0.6, 0.75 to 0.8
- title: Checking a model
  page: probes
  settings: {set: pivot-ball, truth: f1, n: 1024, tool: models, model: bump}
  ask: |
    A model is rejected when none of its curves lies in the ball. Here a Gaussian bump does lie in the
    ball. Does that show that the truth is a Gaussian bump?
  choices: ["Yes, with 95% confidence", No; other shapes fit as well]
  answer: 2
  text: Try the other models, and compare each one's distance with the radius.
  controls: [model]
  show: []
  explain: |
    The straight line is outside the ball, and is rejected. The bump is inside, yet the truth here is
    a polynomial of degree 9. Outside rejects a model; inside confirms nothing.
  slider: model
- title: Summary
  page: text
  ask: |
    Why may you choose your probes after looking at the data, when you may not do so with ordinary 95%
    intervals?
  text: |
    - A confidence **ball** limits the average squared error. It says little about any one point.
    - It gives sharp intervals for broad averages, and vague ones for narrow averages.
    - Whenever the ball covers, **all** its intervals are right, however they were chosen.
    - A model outside the ball is rejected. A model inside it is not confirmed.
