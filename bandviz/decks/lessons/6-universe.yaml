format: 1
title: The early universe
summary: What the microwave background's spectrum says when no cosmological model is assumed.
scenes:
- title: Are the peaks real?
  page: cmb
  settings: {question: models}
  ask: |
    Sound waves in the young universe left ripples in the microwave sky. This is their power at each
    multipole $l$, **simulated** with noise like that of the WMAP satellite. Assuming no physics, can a
    confidence ball rule out a spectrum without peaks?
  choices: [Yes, No; the noise is too large]
  answer: 1
  text: A shape is ruled out if none of its curves lies in the ball. Try a stricter level.
  controls: [level]
  show: []
  explain: |
    Curves without a peak lie far outside the ball, while the standard model lies inside. Distances are
    weighted by the errors, so the noisy multipoles on the right count for little. The CMB page can ask
    the same of WMAP's real spectrum.
  slider: level
  values: [0.8, 0.99, 0.999]
- title: Weighing ordinary matter
  page: cmb
  settings: {question: baryon}
  ask: |
    Atoms load the sound waves, so their density $\Omega_b h^2$ changes the peaks. The data were made
    with 0.022. Does the model with twice as much still fit in the ball?
  choices: [Yes, "No"]
  answer: 2
  text: Slide the density both ways, and note where the model leaves the ball.
  controls: [baryon]
  show: []
  explain: |
    More atoms raise the first peak, and the model leaves the ball well before 0.044. The densities that
    stay inside form a confidence interval, provided that the other parameters are right: they are held
    fixed here.
  slider: baryon
  values: [0.008, 0.012, 0.016, 0.019, 0.026, 0.03, 0.036, 0.044]
- title: Where is the first peak?
  page: cmb
  settings: {question: peaks, peak_terms: 12, peak_heights: false}
  ask: |
    The ball holds narrow spikes anywhere, so locating a peak needs an assumption: say, that the
    spectrum is a sum of $J$ cosines. What happens to the interval for the first peak as $J$ goes from
    12 to 30?
  choices: [It narrows, It stays the same, It widens]
  answer: 3
  text: Raise $J$, and follow the first peak's interval.
  controls: [peak_terms]
  show: []
  explain: |
    More cosines allow more shapes, so the interval widens, though it keeps the true peak near
    $l = 220$. This is a catalog again. A full physical model gives a far shorter interval, and the
    difference is what the model adds to the data.
  slider: peak_terms
  values: [16, 20, 30, 48]
- title: Summary
  page: text
  ask: |
    Which of this lesson's conclusions needed no physics, and what did each of the others assume?
  text: |
    - With no physics assumed, the ball rules out a spectrum without peaks.
    - Within a physical model, the values whose curves stay in the ball form a confidence interval.
    - To locate a peak you must assume some smoothness. The less you assume, the wider the interval.
    - Comparing the answers shows what the data say, and what the model adds.
