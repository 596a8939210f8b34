format: 1
title: Lipschitz catalog
summary: One band for each assumed slope, from generous to refuted.
scenes:
- title: How much does the band owe to its assumption?
  page: catalog
  settings: {catalog: lipschitz, truth: wave, sigma: 0.1, n: 500}
  text: |
    Each band assumes that the slope never exceeds $L$. Play the strip under the plot: the band
    narrows as $L$ falls, until the data refute it.
  slider: n
  values: [100, 500, 2000]
  also:
    sigma: [0.05, 0.1, 0.3]
