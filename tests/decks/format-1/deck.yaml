# A deck of format 1, using every key. Every later release must open it: never edit this file.
format: 1
title: Format 1
summary: A short talk.
scenes:
- title: A rehearsed miss
  settings: {set: sniekers, truth: series, n: 300, alpha: 0.3, c: risk, seed: 7, replicate: 3}
  ask: Does it cover?
  choices: [Yes, No]
  answer: 2
  text: |
    Move **α**, which is the exponent in $|x - x_0|^\alpha$.
  controls: [alpha, n]
  explain: The cusp escapes.
  notes: Pause here.
  slider: alpha
  values: [0.6, 1]
- title: The catalog
  page: catalog
  settings: {catalog: lipschitz, truth: wave, sigma: 0.1, n: 100, entries: "4, 2, 1.5"}
- title: Our measurements
  data: trial
  settings: {set: posterior}
  slider: level
  values: [0.8]
data:
  trial: |
    dose,response
    1,0.2
    2,0.9
    3,1.1
    4,2.3
    5,2.1
    6,3.2
    7,2.9
    8,3.6
    9,3.3
    10,3.9
