format: 1
title: Explore
summary: Choose a band and a true curve, and see how often the one holds the other.
scenes:
- title: Does the band contain the whole true curve?
  settings: {set: sniekers, truth: series, alpha: 1, n: 500}
  text: Lower $\alpha$ to sharpen the curve's tip, and watch the count. Do more data help?
  slider: set
  values: [sniekers, posterior, pointwise, bonferroni]
  also:
    alpha: [0.2, 0.3, 0.5, 0.7, 1, 1.5, 2]
    n: [50, 150, 500, 1500]
- title: Other curves, other software
  settings: {set: loess, truth: sigmoid, n: 200, sigma: 0.3}
  text: Each band is made for some kind of curve. Find a curve that breaks it.
  slider: set
  values: [loess, posterior, sniekers, tube, bonferroni]
  also:
    truth: [sigmoid, wave, f1, cusp, peaks, doppler]
    sigma: [0.1, 0.3, 1]
