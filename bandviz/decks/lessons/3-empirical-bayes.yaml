format: 1
title: "Empirical Bayes: when it works"
summary: Estimating the prior's scale gives honest bands if α ≥ β. One cusp breaks that.
scenes:
- title: Equally rough everywhere
  settings: {set: sniekers, n: 1000, alpha: 1, beta: 1}
  ask: |
    Sniekers' band has half-width $\sqrt{\ell_n \log n}\,(\hat c/n)^{1/4}$. The truth has two kinds
    of smoothness: $\beta$ on average, and $\alpha$ at its worst point. Here they are equal. How often
    does the band cover, on the unshaded part?
  choices: [About half the time, About 95% of the time, More than 99% of the time]
  answer: 3
  text: Lower $\beta$ to 0.6, which makes the curve rougher everywhere. Watch $\hat c$ and the width.
  controls: [beta, c]
  show: [count, facts]
  explain: |
    This band has no level: its theorem says that coverage tends to 1 if $\alpha \ge \beta > 1/2$ and
    $\ell_n$ grows. When the whole curve gets rougher, $\hat c$ notices and the band widens.
  slider: beta
  values: [0.6, 0.7, 0.8, 0.9]
- title: One sharp point
  settings: {set: sniekers, n: 1000, alpha: 1, beta: 1}
  ask: |
    Now lower $\alpha$ to 0.3 instead. That sharpens the curve at a single point, $x = 0.7$. Will the
    band widen enough?
  choices: [Yes; it covers as before, No; it covers about half the time, No; it almost never covers]
  answer: 3
  text: Drag $\alpha$ down slowly, and note where the counter starts to fall.
  controls: [alpha]
  explain: |
    The estimate $\hat c$ listens to average roughness, which one cusp barely changes: the band widens
    by less than a third. But the bias at the cusp is set by $\alpha$. At 0.8 the theorem is already
    silent and the band still covers; by 0.3 it fails.
  slider: alpha
  values: [0.2, 0.3, 0.4, 0.5, 0.6, 0.8]
- title: More data make it worse
  settings: {set: sniekers, truth: cusp, alpha: 0.1, n: 256}
  ask: |
    The truth is now $|x - 0.7|^{0.1}$, and with 256 points the band covers a little under half the
    time. What happens by $n = 16{,}000$?
  choices: [Coverage rises towards 1, Coverage stays near a half, Coverage falls to almost 0]
  answer: 3
  text: Raise $n$. Then set $\alpha$ to 0.75 and try again.
  controls: [n, alpha]
  explain: |
    The band halves its width on the way, but the bias at this cusp hardly shrinks, so the band
    grows more sure of a wrong answer. With $\alpha = 0.75$ the bias shrinks faster than the band, and
    coverage stays high.
  slider: n
  values: [64, 1000, 2048, 4000, 16000]
  also: {alpha: [0.75]}
- title: Buying coverage back
  settings: {set: sniekers, n: 1000, alpha: 0.3, beta: 1}
  ask: |
    The factor $\ell_n$ is ours to choose. How much wider must the band be to cover this cusp nearly
    always?
  choices: [A tenth wider, About three times as wide, No width is enough]
  answer: 2
  text: Raise $\ell_n$ until the counter nears 100%. The width grows with its square root.
  controls: [ell]
  explain: |
    Near $\ell_n = 9$ the band covers, at three times the width everywhere. But you found that value by
    looking at the truth. With real data you could not, and a sharper cusp would need more.
  slider: ell
  values: [2, 3, 4, 6, 9, 16]
- title: Summary
  page: text
  ask: |
    Why does a curve that is rough everywhere leave this band honest, while a single cusp does not?
  text: |
    - The estimate $\hat c$ measures the curve's **average** roughness, and sets one width for all of
      it.
    - If no point is rougher than the average, $\alpha \ge \beta > 1/2$, coverage tends to 1 as $n$
      and $\ell_n$ grow.
    - At a much sharper point the bias outgrows the band, and more data make it worse.
    - A wider band mends that, but only someone who knows the truth can say how much wider.
