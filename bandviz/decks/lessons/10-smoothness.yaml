format: 1
title: How smooth should the prior be?
summary: A prior that is too rough costs width. One that is too smooth costs the truth.
scenes:
- title: From prior to posterior
  settings: {set: posterior, prior: series, prior_order: 1, c: 0.1, truth: self-similar, n: 10, sigma: 3,
    draws: 5, prior_draws: 5, watch: false}
  ask: |
    Green curves come from the prior, and purple ones from the posterior. What do more data do?
  choices: [Both close in on the truth, Only the purple ones do, Neither moves]
  answer: 2
  text: Play $n$. Then move the prior's order.
  controls: [n, prior_order]
  explain: |
    The prior is a sum of waves, the $j$-th of size $j^{-1/2-a}$: the higher its order $a$, the smoother.
    Data settle the long waves first. The short ones stay as the prior drew them.
  slider: n
  values: [30, 100, 300, 1000]
  also: {prior_order: [2]}
  show: []
- title: A prior that is too smooth
  settings: {set: credible-ball, prior: series, prior_order: 2, c: 1, truth: self-similar, n: 1000}
  ask: |
    The cloud is a ball that holds 95% of the posterior. The truth has smoothness $\beta = 1$, and the
    prior has order 2. How often is the truth in the ball?
  choices: [About 95% of the time, About half the time, Almost never]
  answer: 3
  text: Lower the order to 1. Or raise $\beta$ to 2.
  controls: [prior_order, beta]
  explain: |
    The prior **oversmooths**. It is sure that short waves are tiny, so it drops the truth's and leaves no
    room for them. The bias alone is larger than the radius.
  slider: prior_order
  values: [1, 1.25, 1.5]
  also: {beta: [2]}
- title: Can data overrule the prior?
  settings: {set: credible-ball, prior: series, prior_order: 2, c: 1, truth: self-similar, n: 30}
  ask: |
    With 30 points the same prior covers about three times in four. And with 10,000?
  choices: [About 95% of the time, The same, Never]
  answer: 3
  text: Raise $n$. Then try order 1.
  controls: [n, prior_order]
  explain: |
    The ball shrinks as fast as a truth of smoothness 2 would allow, and the bias shrinks more slowly.
    The posterior grows ever surer of a wrong curve.
  slider: n
  values: [100, 1000, 10000]
  also: {prior_order: [1]}
- title: A prior that is too rough
  settings: {set: credible-ball, prior: series, prior_order: 0.5, c: 1, truth: self-similar, n: 1000}
  ask: |
    Now the order is ½, below the truth's 1. What goes wrong?
  choices: [The ball misses again, The ball is too large, Nothing]
  answer: 2
  text: Raise the order to 1, and watch the cloud.
  controls: [prior_order]
  explain: |
    The prior **undersmooths**. It leaves room for waves that are not there, so the ball always covers, at
    nearly twice the radius.
  slider: prior_order
  values: [0.75, 1]
- title: Exactly the right prior
  settings: {set: credible-ball, prior: series, prior_order: 1, c: 1, truth: prior, n: 100, panel: truths,
    reps: 300}
  ask: |
    Each truth is now drawn from the prior itself, and the ball covers 95% of the time. Is every truth
    covered that often?
  choices: [Yes; every one, No; some far less often]
  answer: 2
  text: The panel holds each of 100 truths fixed. Lower the level, and see them spread.
  controls: [level]
  show: []
  explain: |
    The 95% is an average over truths. One whose short waves happen to be large is missed more often, and
    you have only one truth.
  slider: level
  values: [0.8]
- title: Summary
  page: text
  ask: |
    You do not know how smooth your curve is. On which side would you rather err, and why?
  text: |
    - A prior that is **too smooth** misses, and more data make it worse.
    - A prior that is **too rough** covers, with a larger set.
    - Even the right prior promises only an average over truths.

    After Knapik, van der Vaart and van Zanten, *Bayesian inverse problems with Gaussian priors* (2011).
