format: 1
title: The ribbons that software draws
summary: What the grey ribbon of ggplot2 and the band of a Gaussian process promise, counted.
scenes:
- title: ggplot's ribbon, counted
  settings: {set: loess, truth: f0, n: 200}
  ask: |
    This is the 95% ribbon that `geom_smooth` draws below 1,000 rows. The truth is a flat line, the easiest
    curve there is. How often does the ribbon hold **all** of it?
  choices: [About 95% of the time, About 70% of the time, Almost never]
  answer: 2
  text: Switch the intervals from pointwise to simultaneous, and compare the counts and the widths.
  controls: [intervals]
  show: [count, facts]
  explain: |
    The ribbon is a row of pointwise intervals. Each is right 95% of the time, but in about three
    samples of ten one of them is not, and the ribbon shows a bump that is not there. A ribbon for the
    whole curve is some 40% wider.
  slider: intervals
- title: The ribbon knows nothing of bias
  settings: {set: loess, truth: f1, n: 500, sigma: 0.3, intervals: simultaneous}
  ask: |
    Keep the simultaneous ribbon and R's default span, 0.75, but make the truth a smooth bump. How
    often does it cover now?
  choices: [About 95% of the time, About half the time, Almost never]
  answer: 3
  text: Lower the span until the count reaches 95%.
  controls: [span]
  explain: |
    The ribbon measures the noise in the smoother, and nothing else. A wide span lowers the top of the
    bump by about twice the ribbon's half-width. At a span of 0.2 this bias is small and the ribbon covers, at
    twice the width. You found that span by looking at the truth.
  slider: span
  values: [0.1, 0.2, 0.3, 0.5]
- title: A Gaussian process picks its own smoothness
  settings: {set: gp, truth: f1, n: 200, sigma: 0.3, intervals: simultaneous}
  ask: |
    scikit-learn's Gaussian process chooses its length scale from the data, and covers this bump about
    nine times in ten. Will it do as well on a curve with jumps?
  choices: [Yes; it chooses a shorter length, No; it misses beside the jumps]
  answer: 2
  text: Change the true curve to Blocks, and see where the crosses fall.
  controls: [truth]
  explain: |
    It does choose a shorter length, and the band gets four times as wide. But one length must suit
    both the flat stretches and the jumps, so it still misses beside the jumps in most samples.
  slider: truth
  values: [blocks]
- title: Summary
  page: text
  ask: |
    A report says that an effect is real because a flat line does not fit inside ggplot's ribbon. What
    would you check?
  text: |
    - The ribbons that software draws are **pointwise** unless you ask otherwise.
    - A **simultaneous** ribbon allows for noise along the whole curve, but not for bias.
    - A default that smooths too much can miss in every sample.
    - Choosing the smoothness from the data helps if the curve is about equally smooth everywhere.
