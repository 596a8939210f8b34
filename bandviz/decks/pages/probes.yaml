format: 1
title: Probes
summary: Put questions to a confidence ball. If it covers, all its answers are right at once.
scenes:
- title: What can I conclude from a confidence ball?
  page: probes
  settings: {set: pivot-ball, truth: peaks, n: 1024, probes: 0.2 to 0.4}
  text: |
    A ball is all the curves near the fit. A probe asks for the range of their average over a block.
  slider: probes
  values:
  - 0.29 to 0.31
  - 0.25 to 0.35
  - 0.2 to 0.4
  - 0.1 to 0.5
  - 0.2 to 0.4, 0.45 to 0.55
  - 0.2 to 0.4, 0.45 to 0.55, 0.6 to 0.8
  - 0.2 to 0.4 minus 0.6 to 0.8
  also:
    n: [128, 256, 1024, 4096]
    level: [0.8, 0.95]
- title: Which models does the ball rule out?
  page: probes
  settings: {set: pivot-ball, truth: f1, n: 1024, tool: models, model: line}
  text: A model is rejected if none of its curves lies in the ball. One that is inside is not confirmed.
  slider: model
  values: [constant, line, polynomial, monotone, bump]
  also:
    truth: [f1, sigmoid, peaks]
    n: [128, 1024]
