format: 1
title: When empirical Bayes is fooled
summary: The data can choose the prior's smoothness, unless the curve hides its detail.
scenes:
- title: Let the data choose the order
  settings: {set: credible-ball, prior: series, prior_order: likelihood, c: 1, truth: self-similar,
    beta: 0.5, n: 3000}
  ask: |
    Empirical Bayes takes the likeliest order. The ball then covers this rough truth four times in five.
    How much larger must it be to cover nearly always?
  choices: [Half as large again, Ten times as large, No size is enough]
  answer: 1
  text: Raise the blow-up. Then move $\beta$, and watch the order follow.
  controls: [blowup, beta]
  explain: |
    This truth is equally rough at every scale, so the waves that stand above the noise tell the size of
    those below it. The order lands near $\beta$, and a small safety factor does the rest.
  slider: blowup
  values: [1.25, 1.5]
  also: {beta: [1]}
  show: [count, facts]
- title: A curve with gaps
  settings: {set: credible-ball, prior: series, prior_order: likelihood, c: 1, truth: inconvenient,
    beta: 0.5, n: 3000, blowup: 2}
  ask: |
    Take most of the waves out of that truth, and keep the ball blown up by 2. How often does it cover?
  choices: [Nearly always, About half the time, Almost never]
  answer: 3
  text: Fix the order at 0.5, which is the truth's.
  controls: [prior_order]
  explain: |
    The truth is no rougher than before. But the order comes out far too high, and the ball has no room
    for the ripple.
  slider: prior_order
  values: [0.5, 2]
- title: Why it is fooled
  settings: {set: credible-ball, prior: series, prior_order: likelihood, c: 1, truth: inconvenient,
    beta: 0.5, n: 3000, panel: coefficients}
  ask: |
    The dots are the sizes of the truth's waves. Why does the fitted prior expect so much less?
  choices: [The waves after the gap barely clear the noise, The first wave is too large]
  answer: 1
  text: Lower the noise to 0.4, and watch what the prior expects.
  controls: [sigma]
  show: []
  explain: |
    Waves 2 to 31 are missing, which speaks for a very smooth curve. The next are too faint to outweigh
    that, until the noise falls.
  slider: sigma
  values: [0.4]
- title: Coverage comes and goes
  settings: {set: credible-ball, prior: series, prior_order: likelihood, c: 1, truth: inconvenient,
    beta: 0.5, n: 100}
  ask: |
    With 100 points the plain ball mostly covers this truth. What happens on the way to 10,000?
  choices: [Coverage rises, It vanishes for good, It vanishes and returns]
  answer: 3
  text: Raise $n$ slowly.
  controls: [n]
  explain: |
    At first the ball is large enough to hold the hidden waves. Then it shrinks past them. Once they stand
    well above the noise, the order drops and the ball grows again.
  slider: n
  values: [300, 1000, 3000, 10000]
- title: Is hierarchical Bayes wiser?
  settings: {set: credible-ball, prior: series, prior_order: hierarchical, c: 1, truth: inconvenient,
    beta: 0.5, n: 3000, panel: scale}
  ask: |
    Give the order a prior of its own, and average over it. Is the truth in the ball now?
  choices: [Yes; averaging allows for the doubt, No]
  answer: 2
  text: Raise $n$ to 10,000, and watch the order's posterior jump.
  controls: [n]
  show: []
  explain: |
    The same likelihood weighs the orders, and gives the rough ones next to no weight. The data leave no
    doubt to allow for.
  slider: n
  values: [10000]
- title: A ball that is not fooled
  settings: {set: pivot-ball, truth: inconvenient, beta: 0.5, n: 3000}
  ask: |
    The pivot ball assumes no smoothness, and covers this truth. What does that cost?
  choices: [Nothing, Twice the radius, Five times the radius]
  answer: 3
  text: Switch to the flat truth, and watch the radius.
  controls: [truth]
  explain: |
    It keeps room for any waves that the noise could hide, so it stays large even where there are none.
  slider: truth
  values: [f0, self-similar]
- title: Summary
  page: text
  ask: |
    What must you believe of a curve to trust a set that adapts to its smoothness?
  text: |
    - Empirical and hierarchical Bayes judge the waves that they cannot see by those that they can.
    - That works if the curve has no long gaps in its waves: a **polished tail**.
    - On an **inconvenient** truth both fail, and the sample gives no warning.

    After Szabó, van der Vaart and van Zanten, *Frequentist coverage of adaptive nonparametric Bayesian
    credible sets* (2015).
